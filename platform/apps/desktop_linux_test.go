package apps

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"deskhand/platform/apps/adapter"
	"deskhand/test/desktop"
)

func x11Desktop(t *testing.T) (*desktop.Xorg, *Desktop) {
	x := desktop.X11(t, desktop.WithoutPanel, desktop.WithoutNotifications)
	d := New(x.Env)
	t.Cleanup(func() { _ = d.Close() })
	return x, d
}

func TestAWaylandSessionNeverFallsBackToX11(t *testing.T) {
	x, d := x11Desktop(t)
	x.Setenv("WAYLAND_DISPLAY", "wayland-none")
	if name, err := d.Check(t.Context()); name == "X11" || !isUnavailable(err) {
		t.Errorf("got %q, %v", name, err)
	}
}

func TestNoDisplay(t *testing.T) {
	d := New(func() []string { return nil })
	defer d.Close()
	if _, err := d.List(t.Context(), Filter{}); !isUnavailable(err) || !errors.As(err, new(*adapter.NoDisplayError)) {
		t.Errorf("got %v", err)
	}
}

func TestRealWindowsFindTheirEntries(t *testing.T) {
	x, d := x11Desktop(t)
	x.Setenv("XDG_DATA_DIRS", x.Home)
	x.Setenv("TERMINAL", "xterm")
	script := x.WriteFile("wrapper", "#!/bin/sh\nxterm -class Odd -T wrapped -e cat\ntrue\n")
	for _, e := range []desktop.Entry{
		{ID: "plain", Name: "Plain", Exec: "xterm", Extra: []string{"StartupWMClass=XTerm"}},
		{ID: "unicode", Name: "Unicode", Exec: "xterm -class UXTerm", Extra: []string{"StartupWMClass=UXTerm"}},
		{ID: "site", Name: "Site", Exec: "xterm -name crx_site", Extra: []string{"StartupWMClass=crx_site"}},
		{ID: "wrapped", Name: "Wrapped", Exec: script},
		{ID: "hosted", Name: "Hosted", Exec: "cat", Extra: []string{"Terminal=true"}},
	} {
		x.Install(e)
		if opened, err := do(t, d.PlanOpen, e.Name); err != nil || opened.AlreadyRunning || len(opened.App.Windows) != 1 {
			t.Fatalf("%s: got %+v and %+v, %v", e.Name, opened, opened.App, err)
		}
	}
	x.Start("xterm", "-class", "Stranger", "-T", "stranger")
	x.WaitForWindow("stranger")
	listing, err := d.List(t.Context(), Filter{})
	var got []string
	for _, app := range listing.Apps {
		got = append(got, fmt.Sprint(app.ID, len(app.Windows)))
	}
	if want := "stranger1 hosted1 wrapped1 site1 unicode1 plain1"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q: %v", got, want, err)
	}
}

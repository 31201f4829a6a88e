package apps

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"deskhand/platform/apps/adapter"
	"deskhand/test/desktop"
)

func x11Desktop(t testing.TB) (*desktop.Xorg, *Desktop) {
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

func BenchmarkList(b *testing.B) {
	x, d := x11Desktop(b)
	for i := range 20 {
		x.Start("xterm", "-T", fmt.Sprint("window ", i), "-e", "cat")
	}
	x.WaitFor("20 windows", func() bool { return len(x.Windows()) == 20 })
	list := func(filter Filter) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				if _, err := d.List(b.Context(), filter); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	b.Run("20 windows", list(Filter{}))
	b.Run("wmctrl", func(b *testing.B) {
		for b.Loop() {
			x.Output("wmctrl", "-lp")
		}
	})
	for i := range 2000 {
		x.Install(desktop.Entry{ID: fmt.Sprint("app", i), Name: fmt.Sprint("App ", i), Exec: fmt.Sprint("/opt/vendor/bin/app", i, " %U")})
	}
	b.Run("2000 installed, cold", func(b *testing.B) {
		for b.Loop() {
			_ = d.Close()
			if _, err := d.List(b.Context(), Filter{Installed: true}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("2000 installed", list(Filter{Installed: true}))
}

//go:build linux

package entries

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
)

func (f fixture) launch(id string, lines ...string) (adapter.Launch, error) {
	f.WriteFile(user+id+extension, app("A", lines...))
	return f.catalog.Launch(f.t.Context(), adapter.Entry{ID: id}, f.Env())
}

// run launches an entry and returns what it wrote to the file "out".
func (f fixture) run(id string, lines ...string) (pid int, out string) {
	f.t.Helper()
	launch, err := f.launch(id, lines...)
	f.must(err)
	f.must(<-launch.Exited)
	written, err := os.ReadFile(filepath.Join(f.Home, "out"))
	f.must(err)
	return launch.PID, strings.TrimSpace(string(written))
}

func TestAnAppStartsDetachedWithTheOwnersEnvironment(t *testing.T) {
	f := newFixture(t)
	f.Setenv("SOME_TOKEN", "kept")
	f.WriteFile("bin/report", "#!/bin/sh\necho $PWD $SOME_TOKEN $# $(cut -d' ' -f6 /proc/$$/stat) $(readlink /proc/$$/fd/[02]) >~/out\n")
	for lines, folder := range map[string]string{"Exec=report %U": f.Home, "Exec=./report\nPath=" + f.Home + "/bin": f.Home + "/bin"} {
		pid, got := f.run("a", lines)
		if want := fmt.Sprint(folder, " kept 0 ", pid, " /dev/null /dev/null"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if _, err := os.Stat(fmt.Sprint("/proc/", pid)); err == nil {
			t.Error("the process was not reaped")
		}
	}
}

func TestAFailedLaunchNamesItsCause(t *testing.T) {
	f := newFixture(t)
	for line, want := range map[string]string{
		"Exec=no-such-program": "no-such-program", "Path=/no/such/folder": "/no/such/folder", "Exec=true %z": "%z", "NoDisplay=true": "no longer",
	} {
		if _, err := f.launch("a", line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", line, err)
		}
	}
}

func TestTerminalEntries(t *testing.T) {
	f := newFixture(t)
	f.Setenv("PATH", filepath.Join(f.Home, "bin"))
	tool := f.WriteFile("bin/tool", "")
	lines := []string{"Terminal=true", `Exec=tool "a b"`}
	if _, err := f.launch("a", lines...); !errors.As(err, new(*platform.UnavailableError)) {
		t.Errorf("with no terminal: %v", err)
	}
	const terminal = "#!/bin/sh\nprintf '[%s]' \"$@\" >~/out\n"
	f.WriteFile("bin/gnome-terminal", terminal)
	f.WriteFile("bin/mine", terminal)
	for chosen, flag := range map[string]string{"": "--", "gnome-terminal": "--", "mine": "-e"} {
		f.Setenv("TERMINAL", chosen)
		if _, got := f.run("a", lines...); got != "["+flag+"]["+tool+"][a b]" {
			t.Errorf("TERMINAL=%s got %s", chosen, got)
		}
	}
}

func TestDBusActivation(t *testing.T) {
	f := newFixture(t)
	lines := []string{"DBusActivatable=true", `Exec=sh -c "echo exec >out"`}

	activated := make(chan struct{}, 1)
	bus := f.Bus()
	f.must(bus.ExportMethodTable(map[string]any{"Activate": func(map[string]dbus.Variant) *dbus.Error {
		activated <- struct{}{}
		return nil
	}}, "/org/example/My_App", "org.freedesktop.Application"))
	_, err := bus.RequestName("org.example.My-App", 0)
	f.must(err)
	if launch, err := f.launch("org.example.My-App", lines...); err != nil || launch.PID != 0 || len(activated) != 1 {
		t.Errorf("got %+v, %v", launch, err)
	}

	f.OfferService("org.example.Crashes", "/bin/false")
	if _, err := f.launch("org.example.Crashes", lines...); err == nil {
		t.Error("a service that crashes was a success")
	}
	if _, out := f.run("org.example.NotOffered", lines...); out != "exec" {
		t.Errorf("the fallback wrote %q", out)
	}
}

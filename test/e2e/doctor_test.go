//go:build linux

package e2e_test

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"deskhand/core/api"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

// doctorSays waits for findings whose "yes: DETAIL" or "no: DETAIL REMEDY" match the patterns. On a busy machine one look can run out of time.
func doctorSays(t testing.TB, r *rig.Rig, patterns map[string]string) map[string]api.Finding {
	t.Helper()
	findings := map[string]api.Finding{}
	rig.WaitFor(t, "the doctor's findings", func() bool {
		for _, f := range rig.JSON[[]api.Finding](r, "doctor") {
			findings[f.ID] = f
			if f.Detail == "" || f.OK != (f.Remedy == "") {
				t.Fatalf("a finding lacks its detail or its remedy: %+v", f)
			}
		}
		for id, pattern := range patterns {
			said := "yes: " + findings[id].Detail
			if !findings[id].OK {
				said = "no: " + findings[id].Detail + " " + findings[id].Remedy
			}
			if !regexp.MustCompile("^" + pattern).MatchString(said) {
				t.Logf("%s is %q, want %q", id, said, pattern)
				return false
			}
		}
		return true
	})
	return findings
}

func TestDoctorFollowsTheDesktop(t *testing.T) {
	t.Parallel()
	d := desktop.X11(t)
	d.Install(desktop.Entry{ID: "browser", Name: "Browser", Exec: "touch opened %u"})
	d.WriteFile(".config/mimeapps.list", "[Default Applications]\nx-scheme-handler/https=browser.desktop\n")
	r := rig.New(t, d.Env()...)
	engine := r.Serve()

	doctorSays(t, r, map[string]string{
		"endpoint": "yes: " + engine.URL, "commands": `yes: [1-9]\d* folders`, "windows": "yes: X11$", "installed": `yes: [1-9]\d* apps`,
		"links": "yes: .*browser.desktop", "notifications": "yes: dunst", "tray": "yes",
	})
	_, err := os.Stat(filepath.Join(d.Home, "opened"))
	if shown := d.Output("dunstctl", "count", "displayed"); err == nil || shown != "0" {
		t.Errorf("the doctor opened a link (%t), or showed notifications (%s)", err == nil, shown)
	}

	d.StopPanel()
	d.StopNotifications()
	d.StopWindowManager()
	doctorSays(t, r, map[string]string{
		"windows": "no: .*no window manager.*openbox", "installed": "yes", "links": "yes",
		"notifications": "no: .*no notification service.*dunst", "tray": "no: .*no tray icons",
	})

	d.StartWindowManager()
	d.Server().Signal(syscall.SIGSTOP)
	doctorSays(t, r, map[string]string{"windows": "no: The desktop did not answer", "endpoint": "yes"})
	d.Server().Signal(syscall.SIGCONT)
	doctorSays(t, r, map[string]string{"windows": "yes: X11$"})
}

func TestDoctorWhereNothingWorks(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	r := rig.New(t, desktop.NewSession(t).Env()...)
	r.Setenv("PATH", "")
	if early := r.Run("doctor"); early.Code == 0 || !strings.Contains(early.Stderr, "deskhand serve") {
		t.Errorf("with no engine it gave %+v", early)
	}
	r.Start(r.Command(r.Console(), "serve", "--port", port))

	doctorSays(t, r, map[string]string{
		"endpoint": "no: .*" + port, "commands": "no: PATH is empty", "windows": "no: .*DISPLAY",
		"links": "no: .*xdg-utils", "notifications": "no", "tray": "no",
	})
	if table := r.MustRun("doctor"); !regexp.MustCompile(`(?m)^commands +no +PATH is empty.* Start Deskhand`).MatchString(table) {
		t.Errorf("the table lacks a remedy:\n%s", table)
	}
}

func TestSetupGNOMEInstallsNothingWhereItCannotWork(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Setenv("PATH", r.Work)
	r.Serve()
	for _, want := range []string{"GNOME Shell is not installed", "Use GNOME 42 or later"} {
		if result := r.Run("setup", "gnome"); result.Code == 0 || result.Stdout != "" || !strings.Contains(result.Stderr, want) {
			t.Errorf("got %+v, want %q", result, want)
		}
		r.WriteFile("gnome-shell", "#!/bin/sh\necho GNOME Shell 3.38.6\n")
	}
	if files, err := os.ReadDir(r.Home); len(files) > 0 || err != nil {
		t.Errorf("the home folder holds %v: %v", files, err)
	}
}

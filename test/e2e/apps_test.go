//go:build linux

package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

type listedApp struct {
	ID, Name        string
	Running, Active bool
	PIDs            []int
	Windows         []struct {
		ID, Title string
		Active    bool
	}
}

// appAnswer holds the result of any of the app actions.
type appAnswer struct {
	Apps                                  []listedApp
	App                                   listedApp
	AlreadyRunning, WindowSeen, Untrusted bool
	Closed                                int
}

func appsOnX11(t testing.TB) (*desktop.Xorg, *rig.Engine, *rig.Agent) {
	d := desktop.X11(t, desktop.WithoutPanel, desktop.WithoutNotifications)
	r := rig.New(t, d.Env()...)
	engine := r.Serve()
	return d, engine, r.AddAgent("helper", "--allow", "app")
}

func TestAppsOpenListActivateAndCloseAnEditor(t *testing.T) {
	t.Parallel()
	d, _, agent := appsOnX11(t)
	editor := rig.Args{"app": "mousepad"}

	opened := rig.Must[appAnswer](agent, "app.open", editor)
	if opened.AlreadyRunning || !opened.WindowSeen || !opened.Untrusted || opened.App.ID != "org.xfce.mousepad" {
		t.Errorf("opening gave %+v", opened)
	}
	window := d.WaitForWindow("Untitled 1 - Mousepad")
	d.Start("xterm", "-T", "in front", "-e", "cat")
	d.WaitFor("xterm to take the focus", func() bool { return d.WaitForWindow("in front").Active })

	listed := rig.Must[appAnswer](agent, "app.list", nil)
	if len(listed.Apps) != 2 || !listed.Untrusted || !listed.Apps[0].Active {
		t.Fatalf("the list is %+v", listed)
	}
	if app := listed.Apps[1]; app.Name != "Mousepad" || !app.Running || app.Active ||
		!slices.Equal(app.PIDs, []int{window.PID}) || app.Windows[0].Title != window.Title {
		t.Errorf("the editor is %+v, and wmctrl has %+v", app, window)
	}

	d.Output("xdotool", "windowminimize", "--sync", window.ID)
	agent.Must("app.activate", editor)
	if !d.WaitForWindow("Mousepad").Active || !strings.Contains(d.Output("xprop", "-id", window.ID, "WM_STATE"), "Normal") {
		t.Error("the editor is not shown with the focus")
	}
	agent.Must("app.activate", rig.Args{"windowId": listed.Apps[0].Windows[0].ID})
	if again := rig.Must[appAnswer](agent, "app.open", editor); !again.AlreadyRunning || !d.WaitForWindow("Mousepad").Active {
		t.Errorf("opening it again gave %+v", again)
	}

	if closed := rig.Must[appAnswer](agent, "app.close", editor); closed.Closed != 1 || closed.App.Running {
		t.Errorf("closing gave %+v", closed)
	}
	d.WaitFor("the editor to end and be reaped", func() bool { return syscall.Kill(window.PID, 0) != nil })
	if left := d.Windows(); len(left) != 1 || left[0].Title != "in front" {
		t.Errorf("the windows left are %+v", left)
	}
}

func TestAppsUnsavedTextSurvivesACloseAndTheEngine(t *testing.T) {
	t.Parallel()
	d, engine, agent := appsOnX11(t)
	file := d.WriteFile("draft.txt", "")
	d.Install(desktop.Entry{ID: "org.xfce.mousepad", Name: "Drafts", Exec: "mousepad " + file})
	drafts := rig.Args{"app": "Drafts"}
	agent.Must("app.open", drafts)
	d.WaitForWindow("draft.txt")
	agent.Must("app.activate", drafts)
	d.Output("xdotool", "type", "precious")
	d.WaitForWindow("*")

	details, _ := agent.Fail("app.close", drafts, action.StillOpen).Details.(map[string]any)
	if details["closed"] != 0.0 || details["untrusted"] != true || !strings.Contains(fmt.Sprint(details["windows"]), "draft.txt") {
		t.Errorf("the details are %v", details)
	}
	engine.Kill()
	d.WaitFor("the editor's question", func() bool { return d.WaitForWindow("Save Changes").Active })
	d.Output("xdotool", "key", "alt+s")
	d.WaitFor("the text to be saved", func() bool {
		text, _ := os.ReadFile(file)
		return strings.TrimSpace(string(text)) == "precious"
	})
}

func TestAppsRefusalsAndDryRunsDoNothing(t *testing.T) {
	t.Parallel()
	d, _, agent := appsOnX11(t)
	for _, id := range []string{"twin-a", "twin-b"} {
		d.Install(desktop.Entry{ID: id, Name: "Twin", Exec: "touch started"})
	}
	d.Install(desktop.Entry{ID: "crashes", Name: "Crashes", Exec: "false"})
	d.Start("xterm", "-T", "stays", "-e", "cat")
	d.WaitForWindow("stays")

	for _, c := range []struct {
		action, arguments string
		code              action.Code
		mention           string
	}{
		{"app.open", `{"app":"twin-a"}`, "", ""},
		{"app.close", `{"app":"XTerm"}`, "", ""},
		{"app.open", `{"app":"Twin"}`, action.Ambiguous, "twin-b"},
		{"app.open", `{"app":"mousepda"}`, action.NotFound, "Mousepad"},
		{"app.open", `{"app":"touch started"}`, action.NotFound, "command line"},
		{"app.open", `{"app":" "}`, action.InvalidArguments, "app"},
		{"app.open", `{"app":"` + strings.Repeat("a", 2000) + `"}`, action.InvalidArguments, "1024"},
		{"app.activate", `{"app":"Mousepad"}`, action.NotFound, "app.open"},
		{"app.close", `{"app":"stays"}`, action.NotFound, "XTerm"},
		{"app.close", `{}`, action.InvalidArguments, "windowId"},
		{"app.close", `{"app":"XTerm","windowId":"1"}`, action.InvalidArguments, "not both"},
	} {
		request := rig.Request(c.action, c.arguments)
		request.DryRun = true
		dry := <-agent.Go(t.Context(), request)
		if c.code == "" {
			if dry.Status != api.Success || !dry.DryRun {
				t.Errorf("a dry run of %s gave %+v", c.arguments, dry)
			}
		} else if err := agent.Fail(c.action, c.arguments, c.code); !strings.Contains(err.Message, c.mention) || dry.Error == nil || dry.Error.Code != c.code {
			t.Errorf("%s %.50s gave %v, and its dry run %v", c.action, c.arguments, err, dry.Error)
		}
	}
	if err := agent.Fail("app.open", rig.Args{"app": "Crashes"}, action.Failed); !strings.Contains(err.Message, "exit status 1") {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Join(d.Home, "started")); err == nil || len(d.Windows()) != 1 {
		t.Errorf("something was started or closed: %v, %+v", err, d.Windows())
	}
}

func TestAppsCannotReachDeskhandOrThePanel(t *testing.T) {
	t.Parallel()
	d := desktop.X11(t, desktop.WithoutNotifications)
	r := rig.New(t, d.Env()...)
	r.StartTray()
	agent := r.AddAgent("helper", "--allow", "app")
	d.WaitForWindow("Deskhand")
	d.WaitForWindow("xfce4-panel")

	listed := rig.Must[appAnswer](agent, "app.list", nil).Apps
	if len(listed) != 1 {
		t.Fatalf("the list is %+v, want Deskhand alone", listed)
	}
	ours, itsWindow := rig.Args{"app": listed[0].ID}, rig.Args{"windowId": listed[0].Windows[0].ID}
	for name, targets := range map[string][]rig.Args{
		"app.open":     {ours},
		"app.activate": {ours, itsWindow},
		"app.close":    {ours, itsWindow, {"app": "xfce4-panel"}},
	} {
		for _, target := range targets {
			_ = agent.Fail(name, target, action.PermissionDenied)
		}
	}
	if windows := d.Windows(); len(windows) != 2 {
		t.Errorf("the windows are %+v", windows)
	}
}

func TestAppsWhereWindowsCannotBeSeen(t *testing.T) {
	t.Parallel()
	d, _, agent := appsOnX11(t)
	d.StopWindowManager()
	d.Install(desktop.Entry{ID: "marker", Name: "Marker", Exec: "touch started"})

	_ = agent.Fail("app.list", nil, action.Unavailable)
	_ = agent.Fail("app.close", rig.Args{"app": "Marker"}, action.Unavailable)
	listed := agent.Must("app.list", rig.Args{"installed": true, "query": "marker"})
	if got := fmt.Sprint(listed["apps"]); got != "[map[id:marker name:Marker]]" || listed["note"] == nil {
		t.Errorf("the list claims too much or too little: %v", listed)
	}
	opened := agent.Must("app.open", rig.Args{"app": "Marker"})
	if opened["alreadyRunning"] != nil || opened["windowSeen"] != false || opened["note"] == nil {
		t.Errorf("opening gave %v", opened)
	}
	d.WaitFor("the app to have run", func() bool {
		_, err := os.Stat(filepath.Join(d.Home, "started"))
		return err == nil
	})
}

func TestAppsWithNoDesktop(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Serve()
	agent := r.AddAgent("helper", "--allow", "app")
	for name, arguments := range map[string]rig.Args{"app.list": {}, "app.open": {"app": "Mousepad"}, "app.activate": {"app": "Mousepad"}} {
		if err := agent.Fail(name, arguments, action.Unavailable); !strings.Contains(err.Message, "DISPLAY") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

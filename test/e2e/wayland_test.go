//go:build wide && linux

package e2e_test

import (
	"slices"
	"strings"
	"testing"

	"deskhand/core/action"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

// waylandOwner runs Deskhand on a desktop that has the app Notes, for an agent that may handle apps.
type waylandOwner struct {
	*rig.Rig
	t       *testing.T
	desktop *desktop.Wayland
	agent   *rig.Agent
}

func newWaylandOwner(t *testing.T, d *desktop.Wayland) waylandOwner {
	d.InstallApp("org.example.Notes", "Notes")
	r := rig.New(t, d.Env()...)
	r.Serve()
	return waylandOwner{Rig: r, t: t, desktop: d, agent: r.AddAgent("tester", "--allow", "app")}
}

func (o waylandOwner) handlesNotes(adapter string) {
	o.t.Helper()
	doctorSays(o.t, o.Rig, map[string]string{"windows": "yes: " + adapter + "$"})
	notes := rig.Args{"app": "Notes"}
	if opened := o.agent.Must("app.open", notes); opened["windowSeen"] != true {
		o.t.Errorf("opening gave %v", opened)
	}
	pid := o.desktop.WaitForWindow("Notes").PID
	listed := rig.Must[appAnswer](o.agent, "app.list", nil).Apps
	if len(listed) != 1 || listed[0].ID != "org.example.Notes" || !slices.Equal(listed[0].PIDs, []int{pid}) {
		o.t.Errorf("listed %+v, want Notes in process %d", listed, pid)
	}
	o.agent.Must("app.activate", notes)
	o.agent.Must("app.close", notes)
	o.desktop.WaitFor("Notes to end", func() bool { return len(o.desktop.Windows()) == 0 })
}

func TestWideWaylandDesktops(t *testing.T) {
	for _, kind := range desktop.Waylands() {
		t.Run(kind.Adapter, func(t *testing.T) {
			o := newWaylandOwner(t, kind.Start(t))
			o.handlesNotes(kind.Adapter)
			o.desktop.Restart()
			o.handlesNotes(kind.Adapter)

			o.desktop.OpenWindows("Deskhand", "Settings")
			var running []listedApp
			o.desktop.WaitFor("a window of Deskhand's class", func() bool {
				running = rig.Must[appAnswer](o.agent, "app.list", nil).Apps
				return len(running) == 1
			})
			_ = o.agent.Fail("app.close", rig.Args{"windowId": running[0].Windows[0].ID}, action.PermissionDenied)
		})
	}
}

func TestWideGNOMEBeforeAndAfterSetup(t *testing.T) {
	// To Deskhand this X server is what XWayland would be: it answers, and knows only some of the windows.
	x := desktop.X11(t, desktop.WithoutNotifications, desktop.WithoutPanel)
	d := desktop.StockGNOME(t)
	d.Setenv("DISPLAY", x.Getenv("DISPLAY"))
	o := newWaylandOwner(t, d)
	refuses := func(remedy string) {
		t.Helper()
		for name, args := range map[string]rig.Args{"app.list": {}, "app.activate": {"app": "Notes"}, "app.close": {"app": "Notes"}} {
			if refusal := o.agent.Fail(name, args, action.Unavailable); !strings.Contains(refusal.Message, remedy) {
				t.Errorf("%s: %q lacks %q", name, refusal.Message, remedy)
			}
		}
	}

	refuses("deskhand setup gnome")
	if finding := doctorSays(t, o.Rig, map[string]string{"windows": "no: .*deskhand setup gnome"})["windows"]; !finding.SetupGNOME {
		t.Errorf("the doctor says %+v", finding)
	}
	installed := rig.Must[appAnswer](o.agent, "app.list", rig.Args{"installed": true, "query": "example.Notes"})
	if len(installed.Apps) != 1 || installed.Apps[0].Name != "Notes" {
		t.Errorf("installed: %+v", installed)
	}
	if opened := o.agent.Must("app.open", rig.Args{"app": "Notes"}); opened["windowSeen"] != false {
		t.Errorf("opening gave %v, though no window can be seen", opened)
	}
	d.WaitForWindow("Notes")

	if said := o.MustRun("setup", "gnome"); !strings.Contains(said, "new login") {
		t.Errorf("setup said %q", said)
	}
	refuses("new login")
	d.Restart()
	o.handlesNotes("GNOME Shell")

	doctorSays(t, o.Rig, map[string]string{"notifications": "yes: gnome-shell", "tray": "no: .*AppIndicator"})
	d.WaitFor("the Shell to take a notification", func() bool { return o.agent.Call("system.notify", rig.Args{"title": "Done"}).Error == nil })
}

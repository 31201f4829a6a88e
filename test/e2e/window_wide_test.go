//go:build wide && linux

package e2e_test

import (
	"testing"

	"deskhand/test/desktop"
	"deskhand/test/rig"
)

func TestWideWindowSetsUpGNOMEWithOneButton(t *testing.T) {
	// The engine runs on GNOME, and its window on an X server that stands in for XWayland.
	gnome := desktop.StockGNOME(t)
	k := newDesk(t, desktop.WithoutNotifications)
	onGNOME := k.Command(k.Console(), "serve", "--port", "0")
	onGNOME.Env = append(gnome.Env(), "DESKHAND_HOME="+string(k.Data))
	k.engine = k.Start(onGNOME)
	k.startAgain()

	k.fill("A name for it*", "helper")
	k.Click("Use apps, links and notifications")
	k.Click("Add the agent")
	k.See("Waiting for its first call…")
	k.ScrollTo("Set up")
	k.Click("Set up")
	k.See("Log out and in again for it to start.")
	k.Click("OK")
	k.SeeNo("Set up")

	gnome.Restart()
	agent := k.Agent("helper")
	gnome.OpenWindows("org.example.Notes", "Notes")
	k.WaitFor("the window to be listed", func() bool { return len(rig.Must[appAnswer](agent, "app.list", nil).Apps) == 1 })
	k.quit()
}

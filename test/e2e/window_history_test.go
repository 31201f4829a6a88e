//go:build linux

package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/policy"
	"deskhand/test/rig"
)

func TestWindowKeepsTheHistories(t *testing.T) {
	t.Parallel()
	k := deskWithAgent(t, "--allow", "shell,app")
	k.choose("Open Deskhand")
	k.searchesAndExportsActivity()
	k.readsNotifications()
	k.quit()
}

func (k *desk) searchesAndExportsActivity() {
	const apple, pear, failed = "helper ran echo apple", "helper ran echo pear", "helper ran false"
	k.goTo("Activity")
	k.See("You added the agent helper")
	k.agent.Must("shell.run", commandArgs("echo", "apple"))
	k.agent.Must("shell.run", commandArgs("echo", "pear"))
	k.agent.Must("shell.run", commandArgs("false"))
	k.See(apple)
	k.See("Failed with code 1")

	k.Click("Any outcome")
	k.ClickLast("Failed")
	k.SeeNo(apple)
	k.See(failed)

	k.goTo("Activity")
	k.See(apple)
	k.fill("Search", "pear")
	k.SeeNo(apple)
	k.See(pear)
	k.exports("CSV", "tables", "pear")

	calls := func() int { return len(rig.JSON[[]api.Call](k.Rig, "history", "--agent", "helper")) }
	k.Click("Clear…")
	k.See("Clear all activity?")
	k.Press("Tab", "Escape")
	if k.SeeNo("Clear all activity?"); calls() != 3 {
		k.t.Error("the activity was cleared without a yes")
	}
	k.Click("Clear…")
	k.Click("Clear activity")
	if k.See("Nothing matches"); calls() != 0 {
		k.t.Error("some activity is left")
	}
}

func (k *desk) readsNotifications() {
	const title, shown = "**a** {{.B}} <i>c_d</i> &e \u202ef", `**a** {{.B}} <i>c_d</i> &e \u202ef`
	stored := func() []api.Notification { return rig.JSON[[]api.Notification](k.Rig, "notifications") }
	_ = k.agent.Fail("system.notify", rig.Args{"title": title, "body": "# [no](link)"}, action.Unavailable)
	k.awaitMenu("Deskhand: Ready", "Open Deskhand", "1 unread notification", "helper: "+strings.ReplaceAll(shown, "_", "__"), "Pause", "Stop all", "Quit")
	k.choose("1 unread notification")
	k.See("# [no](link)")
	k.WaitFor("the notification to count as read", func() bool { return stored()[0].Read })
	k.Click(shown)
	k.See("This one was not shown on the desktop.")
	k.Click("Copy")
	k.SeeCopied(shown + "\n# [no](link)")
	k.Click("Close")
	k.SeeNo("Close")

	k.exports("JSON Lines", "notices", "# [no](link)")

	k.Click("Mute…")
	k.Click("Mute helper")
	k.awaitAgent("the muting", func(a policy.Agent) bool { return a.Muted })
	k.Click("Close")
	k.SeeNo("Close")
	k.Click("Clear…")
	k.Click("Clear notifications")
	if k.See("No notifications"); len(stored()) != 0 {
		k.t.Error("a notification is left")
	}
}

// exports exports what the screen shows, which must be one line that holds the text.
func (k *desk) exports(format, folder, text string) {
	k.t.Helper()
	k.Click("Export…")
	files := filepath.Join(k.pickFolder(format, folder, "Save here"), "deskhand-*")
	k.See("1 line was exported")
	k.Click("OK")
	paths, _ := filepath.Glob(files)
	if len(paths) != 1 {
		k.t.Fatalf("the exports are %q", paths)
	}
	content, _ := os.ReadFile(paths[0])
	if k.says(string(content), text); strings.Contains(string(content), "apple") {
		k.t.Errorf("the export holds what the search hid: %q", content)
	}
}

//go:build linux

package e2e_test

import (
	"os/exec"
	"strings"
	"testing"

	"deskhand/test/rig"
)

// The engine and its keepers widen their own timer slack, which is inherited.
func TestChildrenKeepTheOwnersTimerSlack(t *testing.T) {
	t.Parallel()
	const slack = "/proc/self/timerslack_ns"
	want, err := exec.Command("cat", slack).Output() // Only a process's first thread may read it.
	faultFree(t, err)
	s := siteWithBrowser(t, "cat "+slack+" >>slack")
	s.AddAgent("worker", "--allow", "shell", "--folder", s.Work).Must("shell.run", shArgs("cat "+slack+" >>slack"))
	s.agent.Must("system.open_url", `{"url":"https://page.test"}`)
	s.agent.Call("app.open", `{"app":"browser"}`) // It shows no window, so the answer may be either.
	rig.WaitFor(t, "the command, the browser and the app", func() bool { return strings.Count(s.content("slack"), "\n") == 3 })
	s.holds("slack", strings.Repeat(string(want), 3))
}

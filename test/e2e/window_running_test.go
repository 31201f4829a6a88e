//go:build linux

package e2e_test

import (
	"slices"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/policy"
	"deskhand/test/rig"
)

func TestWindowApprovesAndStops(t *testing.T) {
	t.Parallel()
	k := deskWithAgent(t, "--allow", "shell", "--commands", "ask")
	k.answersApprovals()
	k.MustRun("agent", "set", "helper", "--commands", "any")
	k.stopsWork()
	k.quit()
}

func (k *desk) answersApprovals() {
	asks := func(file string) <-chan api.Response {
		return k.agent.Go(k.t.Context(), rig.Request("shell.run", rig.Args{"command": "touch", "args": []string{file}, "timeoutMs": 600_000}))
	}
	answered := func(answer <-chan api.Response, code action.Code) {
		k.t.Helper()
		k.WaitFor("the answer", func() bool { return len(answer) > 0 })
		k.ends(answer, code)
		k.See("Nothing is running")
	}

	answer := asks("by_key")
	k.awaitIcon(attentionIcon)
	k.choose("helper asks to run touch by__key")
	k.windowInFront()
	k.See("touch by_key")
	k.SeeReady("Allow once")
	// Going backwards, the focus passes both ways to allow. That Deny then answers shows that the keys arrived.
	k.Press("Return", "space", "y", "alt+a", "shift+Tab", "Return", "space", "shift+Tab", "Return", "space", "shift+Tab", "Return")
	answered(answer, action.NotApproved)

	answer = asks("once")
	k.ClickAt(k.SeeReady("Allow once"))
	answered(answer, "")

	answer = asks("once")
	k.Click("Deny")
	answered(answer, action.NotApproved)

	answer = asks("always")
	k.SeeReady("Allow once")
	k.Click("Always allow")
	answered(answer, "")
	k.awaitAgent("that command alone", func(a policy.Agent) bool {
		return len(a.CommandList) == 1 && a.CommandList[0].String() == "touch always"
	})
	if k.exists("by_key") || !k.exists("once") || !k.exists("always") {
		k.t.Error("what ran is not what was allowed")
	}
}

func (k *desk) stopsWork() {
	job := k.agent.Must("shell.start", shArgs(`echo $$ >job; exec cat`))["jobId"]
	pid := k.pidIn("job")
	k.See("No output")
	k.agent.Must("shell.write", rig.Args{"jobId": job, "text": "listening now\n"})
	k.See("listening now")
	k.ClickLast("Stop")
	k.awaitEnd("the job", pid)
	k.See("Finished jobs")

	k.agent.Must("shell.run", shArgs(`sleep 600 & echo $! >left`))
	k.See("helper  ·  Finished, and left running:*")
	answer, sleeper := k.sleeper(k.t.Context(), k.agent, "call")
	k.Click("Pause")
	k.awaitSaved("the pause", func(s savedSettings) bool { return s.Paused })
	_ = k.agent.Fail("agent.info", nil, action.Paused)
	k.Click("Stop all")
	k.ends(answer, action.Cancelled)
	k.WaitFor("the call and the leftover to end", func() bool { return !slices.ContainsFunc([]int{sleeper, k.pidIn("left")}, k.runs) })
	k.Click("Resume")
	k.See("Ready")
	k.agent.Must("agent.info", nil)
}

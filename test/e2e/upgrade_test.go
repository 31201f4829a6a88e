//go:build linux

package e2e_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"deskhand/core/api"
	"deskhand/test/rig"
)

func TestUpgradeLetsCallsFinishAndAsksForARestart(t *testing.T) {
	t.Parallel()
	for name, replace := range map[string]func(next, program string) error{
		"renamed over": os.Rename,
		"removed":      func(_, program string) error { return os.Remove(program) },
		"moved aside":  func(_, program string) error { return os.Rename(program, program+".old") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Serve()
			agent := r.AddAgent("worker", "--allow", "shell", "--folder", r.Work)
			finish := faultsHeldCall(t, r, agent)
			if notice := faultsNotice(r, api.Upgraded); notice != "" {
				t.Fatalf("before the upgrade: %s", notice)
			}

			// The next version is of no use as a keeper, so a command runs only if the running one is still used.
			faultFree(t, replace(r.WriteFile("next", "#!/bin/sh\nexit 9\n"), r.Console()))
			rig.WaitFor(t, "the request for a restart", func() bool { return strings.Contains(faultsNotice(r, api.Upgraded), "start it again") })
			if result := agent.Must("shell.run", rig.Args{"command": "echo", "args": []string{"new"}}); result["stdout"] != "new\n" {
				t.Errorf("a new call got %v", result)
			}
			if answer := finish(); answer.Status != api.Success || !bytes.Contains(answer.Result, []byte("finished")) {
				t.Errorf("the call that was under way got %+v", answer)
			}
		})
	}
}

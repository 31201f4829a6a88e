//go:build linux

package e2e_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/rig"
)

// A limit of no bytes on the engine's files fails its writes as a full disk does, and needs no right to mount one.
func TestFaultsDiskTakesNoWrites(t *testing.T) {
	t.Parallel()
	faultsFullDisk(t, rig.New(t), func(engine *rig.Engine) (free func()) {
		var limit unix.Rlimit
		faultFree(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
		faultFree(t, unix.Prlimit(engine.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: limit.Max}, nil))
		return func() { faultFree(t, unix.Prlimit(engine.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil)) }
	})
}

func faultsFullDisk(t *testing.T, r *rig.Rig, fill func(*rig.Engine) (free func())) {
	engine := r.Serve()
	worker := r.AddAgent("worker", "--allow", "shell,files", "--folder", r.Work)
	agents := map[string]*rig.Agent{}
	for _, name := range []string{"stopped", "narrowed", "rotated", "removed"} {
		agents[name] = r.AddAgent(name, "--allow", "shell")
		agents[name].Must("shell.start", rig.Args{"command": "sleep", "args": []string{"300"}})
	}
	finish := faultsHeldCall(t, r, worker)
	settings := faultsRead(t, r.Data.Settings())
	r.MustRun("history") // It empties the journal, which would otherwise free a block later.
	free := fill(engine)

	// The history may have room of its own for a few more calls.
	for i := 0; ; i++ {
		response := worker.Call("fs.write", rig.Args{"path": "last", "content": fmt.Sprint(i), "mode": "overwrite"})
		if response.Error != nil {
			if !strings.Contains(response.Error.Message, "did not run") || !strings.Contains(response.Error.Message, r.Data.History()) {
				t.Fatalf("got %+v", response.Error)
			}
			break
		}
	}
	worker.Fail("shell.run", rig.Args{"command": "mkdir", "args": []string{"unrecorded"}}, action.Failed)
	if unix.Access(r.Work+"/unrecorded", unix.F_OK) == nil {
		t.Error("a call ran that is not in the history")
	}
	if answer := finish(); answer.Status != api.Success || !bytes.Contains(answer.Result, []byte("finished")) {
		t.Errorf("the call that was under way got %+v", answer)
	}
	listed := func(when string) {
		if calls := rig.JSON[[]api.Call](r, "history", "--search", "until finished"); len(calls) != 1 || calls[0].Status != api.Success {
			t.Errorf("%s, the outcome of the call that was under way is missing: %+v", when, calls)
		}
	}
	listed("while the disk is full")
	if notice := faultsNotice(r, api.HistoryFailing); !strings.Contains(notice, "Free some space") {
		t.Errorf("the notice is %q", notice)
	}

	faultsSay(t, r.Run("agent", "add", "late"), 1, "Free some space")
	faultsSay(t, r.Run("agent", "set", "worker", "--allow", "shell,files,app"), 1, "nothing was changed")
	running := func() []api.Job {
		return slices.DeleteFunc(rig.Do(r, api.ListJobs, api.None{}), func(j api.Job) bool { return j.State != "running" })
	}
	jobs := running()
	r.MustRun("stop", jobs[slices.IndexFunc(jobs, func(j api.Job) bool { return j.Agent == "stopped" })].ID)
	for _, args := range []string{"agent set narrowed --allow none", "pause", "agent token rotated --rotate", "agent remove removed"} {
		// A token that is removed frees a little room, which the change may then fit in.
		if got := r.Run(strings.Fields(args)...); bytes.Equal(faultsRead(t, r.Data.Settings()), settings) {
			faultsSay(t, got, 0, "holds now", "could not be saved")
		}
	}
	if worker.Fail("agent.info", nil, action.Paused); len(running()) > 0 {
		t.Errorf("these still run: %+v", running())
	}

	free()
	faultsSay(t, r.Run("resume"), 0)
	if notices := rig.Do(r, api.GetStatus, api.None{}).Notices; len(notices) > 0 {
		t.Errorf("the notices stay: %+v", notices)
	}
	engine.Kill()
	r.Serve()
	listed("after a crash")
	r.Agent("narrowed").Fail("shell.jobs", nil, action.PermissionDenied)
	if r.Agent("rotated").Token == agents["rotated"].Token || len(rig.JSON[[]api.Agent](r, "agent", "list")) != 4 {
		t.Error("the old token or the removed agent is back")
	}
}

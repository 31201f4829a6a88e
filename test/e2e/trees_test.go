//go:build linux

package e2e_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/rig"
)

// unrulyTree has each kind of descendant that gets away from a plain kill. All of them hold the FIFO "held" open.
// It prints "ready" once they are in place.
const unrulyTree = `exec 3>held; rm -f *.up
	(sh -c ': >orphan.up; exec sleep 300' &)
	setsid sh -c ': >session.up; exec sleep 300' &
	(setsid sh -c 'trap "" TERM HUP INT; : >deaf.up; exec sleep 300' >/dev/null 2>&1 &)
	sh ./chain 0
	for kind in orphan session deaf chain; do until test -e $kind.up; do sleep 0.02; done; done
	echo ready; : >ready.up; sleep 300`

// forkingChain starts its next link in a new session and exits. Should a test fail, it dies out with its folder.
const forkingChain = `trap "" TERM; : >chain.up; test $1 -lt 50000 && setsid sh ./chain $(($1 + 1)) &`

// watchFIFO makes the FIFO "held", and returns what tells whether any process has it open for writing.
// Unlike a look through /proc, that cannot miss a process that keeps forking.
func (o shellOwner) watchFIFO() (held func() bool) {
	path := filepath.Join(o.Work, "held")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		o.t.Fatal(err)
	}
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		o.t.Fatal(err)
	}
	o.t.Cleanup(func() { _ = syscall.Close(fd) })
	return func() bool {
		_, err := syscall.Read(fd, make([]byte, 1))
		return err != nil
	}
}

// processesWith lists the live processes of this owner's that have the variable, which is NAME=value.
func (o shellOwner) processesWith(variable string) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range paths {
		raw, _ := os.ReadFile(path)
		if env := strings.Split(string(raw), "\x00"); slices.Contains(env, variable) && slices.Contains(env, "DESKHAND_HOME="+string(o.Data)) {
			var pid int
			_, _ = fmt.Sscanf(path, "/proc/%d/", &pid)
			pids = append(pids, pid)
		}
	}
	return pids
}

func (o shellOwner) processes() []int { return o.processesWith("DESKHAND_AGENT=" + o.agent.Name) }

func TestTreesEndWhole(t *testing.T) {
	t.Parallel()
	console := func(args ...string) func(shellOwner, func()) {
		return func(o shellOwner, _ func()) { o.MustRun(args...) }
	}
	for name, c := range map[string]struct {
		action string
		end    func(o shellOwner, hangUp func())
		// unanswered says that nobody is told of the end, so it is waited for. Otherwise the tree is gone by the answer.
		unanswered bool
	}{
		"timeout": {end: func(o shellOwner, _ func()) { o.timeOut(shArgs(unrulyTree), "ready") }},
		"cancel": {action: "shell.run", end: func(o shellOwner, _ func()) {
			if err := o.agent.Client.Cancel(context.Background(), "tree"); err != nil {
				o.t.Error(err)
			}
		}},
		"disconnect":    {"shell.run", func(_ shellOwner, hangUp func()) { hangUp() }, true},
		"owner's stop":  {action: "shell.run", end: func(o shellOwner, _ func()) { o.MustRun("stop", o.jobs()[0].ID) }},
		"agent's stop":  {action: "shell.start", end: func(o shellOwner, _ func()) { o.do("shell.stop", rig.Args{"jobId": o.jobs()[0].ID}) }},
		"revoked grant": {action: "shell.run", end: console("agent", "set", "helper", "--allow", "none")},
		"rotated token": {action: "shell.start", end: console("agent", "token", "helper", "--rotate")},
		"removed agent": {action: "shell.start", end: console("agent", "remove", "helper")},
		"quit in a run": {action: "shell.run", end: console("quit")},
		"quit in a job": {action: "shell.start", end: console("quit")},
		"kill -9":       {"shell.start", func(o shellOwner, _ func()) { o.engine.Kill() }, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := newShellOwner(t)
			o.WriteFile("chain", forkingChain)
			held := o.watchFIFO()
			// What another agent left running is as near to the tree as a stranger gets, and even a quit spares it.
			bystander := o.withAgent("bystander")
			bystander.run(shArgs(`sleep 300 &`))
			bystander.endAtCleanup()

			ctx, hangUp := context.WithCancel(t.Context())
			defer hangUp()
			var answer <-chan api.Response
			if c.action != "" {
				req := rig.Request(c.action, shArgs(unrulyTree))
				req.ID = "tree"
				answer = o.agent.Go(ctx, req)
				rig.WaitFor(t, "the tree to grow", func() bool { return o.hasFile("ready.up") && held() && len(o.jobs()) == 2 })
			}
			c.end(o, hangUp)
			if c.unanswered {
				rig.WaitFor(t, "the tree to end", func() bool { return !held() })
			} else if held() {
				t.Errorf("%v got away", o.processes())
			} else if c.action == "shell.run" {
				if got := <-answer; got.Status != api.Cancelled || !strings.Contains(fmt.Sprint(got.Error.Details), "stdout:ready") {
					t.Errorf("the answer is %+v, %+v", got, got.Error)
				}
			}
			if len(bystander.processes()) != 1 {
				t.Error("the bystander was ended")
			}
		})
	}
}

// endAtCleanup ends, when the test does, the one leftover that the agent has now, which a quit would leave.
func (o shellOwner) endAtCleanup() (pid int) {
	pid = o.jobs()[0].Leftovers[0].PID
	leftover, _ := os.FindProcess(pid)
	o.t.Cleanup(func() { _ = leftover.Kill() })
	return pid
}

func TestTreesLeftoversAreListedAndStopped(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	held := o.watchFIFO()
	for _, stop := range []func(id string){
		func(id string) { o.do("shell.stop", rig.Args{"jobId": id}) },
		func(id string) { o.MustRun("stop", id) },
		func(string) { o.MustRun("stop", "--all") },
		func(string) { o.MustRun("agent", "set", "helper", "--allow", "none") },
	} {
		got := o.run(shArgs(`exec 3>held; sleep 300 & echo hi`))
		if got.Stdout != "hi\n" || got.LeftRunning != 1 || !got.exited(0) || !held() {
			t.Fatalf("got %+v", got)
		}
		if own := o.do("shell.jobs", nil).Jobs; len(own) != 1 || own[0].JobID != got.JobID || own[0].LeftRunning != 1 {
			t.Errorf("the agent sees %+v", own)
		}
		rig.WaitFor(t, "the leftover to be listed", func() bool { return strings.Contains(o.MustRun("jobs"), "sleep (pid ") })
		if stop(got.JobID); held() || len(o.jobs()) != 0 {
			t.Fatalf("after the stop there is %+v", o.jobs())
		}
	}
}

func TestTreesLeftoverThatEndsLeavesTheList(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	id := o.run(shArgs(`(printf '\344'; : >half; until test -e go; do sleep 0.02; done; printf '\270\255') & until test -e half; do sleep 0.02; done`)).JobID
	first := o.do("shell.read", rig.Args{"jobId": id})
	o.WriteFile("go", "")
	rig.WaitFor(t, "the list to empty", func() bool { return len(o.jobs()) == 0 })
	if rest := o.do("shell.read", rig.Args{"jobId": id, "cursor": first.Cursor}); first.Stdout+rest.Stdout != "中" {
		t.Errorf("read %+v, and then %+v", first, rest)
	}
}

func TestTreesLeftoverServerServesOnAfterAQuit(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	o.WriteFile("page", "served")
	id := o.run(shArgs(`python3 -m http.server --bind 127.0.0.1 0 &`)).JobID
	pid := o.endAtCleanup()
	var address string
	rig.WaitFor(t, "the server to listen", func() bool {
		address = servedAddress(o.do("shell.read", rig.Args{"jobId": id}).Stdout)
		return address != ""
	})
	// The server logs each address, so together these fill a pipe several times.
	fetch := func() {
		out, err := o.Command("curl", "-sS", "--max-time", "50", "http://"+address+"/page?[1-20]"+strings.Repeat("x", 30_000)).CombinedOutput()
		if string(out) != strings.Repeat("served", 20) {
			t.Fatalf("curl gave %.200q, %v", out, err)
		}
	}
	fetch()
	if said := o.MustRun("quit"); !strings.Contains(said, fmt.Sprintf("(pid %d)", pid)) {
		t.Errorf("quit said %q", said)
	}
	rig.WaitFor(t, "the engine to end", o.engine.Ended)
	fetch()
	o.Serve()
	if tracked := o.jobs(); len(tracked) != 0 {
		t.Errorf("the next engine tracks %+v", tracked)
	}
}

func TestTreesEndWhenTheKeeperIsLost(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	held := o.watchFIFO()
	for _, signal := range []string{"KILL", "STOP"} {
		o.refuses("shell.run", shArgs(`exec 3>held; echo >>runs; sleep 300 & kill -`+signal+` $PPID; wait`), action.Failed, "outcome is unknown")
		if held() {
			t.Errorf("after %s, %v got away", signal, o.processes())
		}
		o.prints("", commandArgs("true"))
	}
	o.prints("\n\n", commandArgs("cat", "runs"))

	id := o.start(shArgs(`exec 3>held; setsid sleep 300 & echo ready; read go; kill -KILL $PPID; wait`))
	o.await(id, "ready")
	o.do("shell.write", rig.Args{"jobId": id, "text": "\n"})
	if got := o.await(id, ""); got.State != "stopped" || got.ExitCode != nil || !strings.Contains(got.Reason, "unknown") || held() {
		t.Errorf("the job is %+v, and %v are left", got, o.processes())
	}
}

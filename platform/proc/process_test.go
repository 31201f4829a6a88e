package proc

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestStopEndsTheWholeTreeAndNothingElse(t *testing.T) {
	r := newRunner(t)
	bystander, _ := start(t, r, actorSpec("sleep"))
	p, out := start(t, r, actorSpec("detach=deaf+pid+sleep", "spawn=spawn=sleep+pid+sleep", "pid", "sleep"))
	out.pids(t, 3)
	var pids []int
	for _, member := range p.Members() {
		if pids = append(pids, member.PID); !strings.HasPrefix(member.Name, "proc.test") {
			t.Errorf("member %+v", member)
		}
	}
	if len(pids) != 4 || !slices.Contains(pids, p.PID()) {
		t.Fatalf("members %v", pids)
	}
	var stops sync.WaitGroup
	stops.Go(func() { p.Stop() })
	stopAll(t, p, pids...)
	stops.Wait()
	stopAll(t, p)
	if exit := p.Wait(); exit.Err != nil || !isAlive(bystander.PID()) {
		t.Errorf("exit %+v; the bystander lives: %v", exit, isAlive(bystander.PID()))
	}
}

func TestStopAsksFirst(t *testing.T) {
	p, out := start(t, newRunner(t), actorSpec("polite", "say=tidied"))
	out.await(t, "ready")
	stopAll(t, p)
	if exit := p.Wait(); exit != (Exit{}) || out.String() != "ready\ntidied\n" {
		t.Errorf("exit %+v after %q", exit, out)
	}
}

func TestLeftoversAreCountedHeardAndStopped(t *testing.T) {
	r, flag := newRunner(t), filepath.Join(t.TempDir(), "go")
	p, out := start(t, r, actorSpec("spawn=await="+flag+"+pid+sleep", "flood=200000", "say=hi"))
	if exit := p.Wait(); exit != (Exit{Left: 1}) || len(out.String()) != 200003 || isGone(p) {
		t.Fatalf("exit %+v after %d bytes", exit, len(out.String()))
	}
	outputOf(t, r, actorSpec("touch="+flag))
	pids := out.pids(t, 1)
	if members := p.Members(); len(members) != 1 || members[0].PID != pids[0] {
		t.Errorf("members %v, want %v", members, pids)
	}
	stopAll(t, p, pids...)
}

func TestLeftoverThatEndsByItself(t *testing.T) {
	flag := filepath.Join(t.TempDir(), "go")
	p, out := start(t, newRunner(t), actorSpec("spawn=await="+flag+"+say=last"))
	p.Wait()
	writeFile(t, flag, "")
	eventually(t, "the tree to go", func() bool { return isGone(p) })
	if out.String() != "last\n" {
		t.Errorf("output %q", out)
	}
}

func TestLeftoverThatFloodsDoesNotHoldTheAnswer(t *testing.T) {
	flag := filepath.Join(t.TempDir(), "go")
	spec := actorSpec("spawn=flood=1000000+touch="+flag+"+flood=2000000000+sleep", "await="+flag)
	spec.Stdout = &tail{}
	p, _ := start(t, newRunner(t), spec)
	if exit := p.Wait(); exit != (Exit{Left: 1}) {
		t.Errorf("exit %+v", exit)
	}
	stopAll(t, p)
}

func TestCommandThatKillsItsParent(t *testing.T) {
	r, flag := newRunner(t), filepath.Join(t.TempDir(), "go")
	p, out := start(t, r, actorSpec("detach=deaf+pid+sleep", "pid", "await="+flag, "killparent", "sleep", "say=slept"))
	pids := out.pids(t, 2)
	writeFile(t, flag, "")
	if exit := p.Wait(); !errors.Is(exit.Err, errLost) || strings.Contains(out.String(), "slept") {
		t.Errorf("exit %+v after %q", exit, out)
	}
	stopAll(t, p, pids...)
	outputOf(t, r, actorSpec())
}

// startEngine runs the steps under an engine in another process, and returns a function that kills that engine.
func startEngine(t *testing.T, cmd *exec.Cmd) (out *capture, kill func()) {
	t.Helper()
	out = &capture{}
	cmd.Stdout, cmd.Stderr = out, out
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	return out, kill
}

func TestKilledEngineEndsRunningTrees(t *testing.T) {
	out, kill := startEngine(t, exec.Command(executable(), actorArgs("engine", "detach=deaf+pid+sleep", "pid", "sleep")...))
	pids := out.pids(t, 2)
	if !isAlive(pids[0]) || !isAlive(pids[1]) {
		t.Fatalf("%v ended early", pids)
	}
	kill()
	awaitEnd(t, pids...)
}

func TestKilledEngineLeavesLeftoversAndTheirPipes(t *testing.T) {
	flag, done := filepath.Join(t.TempDir(), "go"), filepath.Join(t.TempDir(), "done")
	leftover := "spawn=pid+await=" + flag + "+flood=5000000+touch=" + done
	out, kill := startEngine(t, exec.Command(executable(), actorArgs("engine", leftover)...))
	out.await(t, "left 1")
	pids := out.pids(t, 1)
	kill()
	// It must not merely be within its polite second.
	if repeat(2*politeTime, func() bool { return !isAlive(pids[0]) }); !isAlive(pids[0]) {
		t.Fatal("the leftover was ended")
	}
	writeFile(t, flag, "")
	eventually(t, "the leftover to write its log", func() bool { return exists(done) })
	awaitEnd(t, pids...)
}

//go:build linux

package e2e_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"deskhand/core/api"
	"deskhand/test/rig"
)

// mixedCalls makes n calls, four at a time, that end in each way that a command can.
func (o shellOwner) mixedCalls(n int) {
	call := func(ctx context.Context, name string, args rig.Args) api.Response {
		return <-o.agent.Go(ctx, rig.Request(name, args))
	}
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			for i := worker; i < n; i += 4 {
				c := mixedCall(i)
				ctx, cancel := context.WithTimeout(context.Background(), c.hangUp)
				got := call(ctx, c.action, c.args)
				cancel()
				if got.Status != c.want && c.want != "" {
					o.t.Errorf("%s %.100v gave %s, %+v", c.action, c.args, got.Result, got.Error)
				}
				if id := resultJobID.FindSubmatch(got.Result); c.stop && id != nil {
					call(context.Background(), "shell.stop", rig.Args{"jobId": string(id[1])})
				}
			}
		})
	}
	workers.Wait()
	rig.WaitFor(o.t, "every command to end", func() bool {
		status := rig.Do(o.Rig, api.GetStatus, api.None{})
		return status.Calls+status.Jobs+status.Leftovers == 0
	})
	o.agent.Client.Close()
}

var resultJobID = regexp.MustCompile(`"jobId":"([^"]+)"`)

type mixedStep struct {
	action string
	args   rig.Args
	want   api.CallStatus
	stop   bool
	hangUp time.Duration
}

func mixedCall(i int) mixedStep {
	const run, never = "shell.run", time.Hour
	steps := []mixedStep{
		{run, commandArgs("true"), api.Success, false, never},
		{run, shArgs(`echo oops >&2; exit 1`), api.Success, false, never},
		{run, commandArgs("seq", "20000"), api.Success, false, never},
		{run, plusArg(commandArgs("true"), "stdin", strings.Repeat("x", 100_000)), api.Success, false, never},
		{run, commandArgs("nosuchprogram"), api.Failure, false, never},
		{run, rig.Args{"command": "unrunnable", "binDir": "."}, api.Failure, false, never},
		{run, plusArg(shArgs(`sleep 300`), "timeoutMs", 20), api.Failure, false, never},
		{run, shArgs(`kill -KILL $PPID`), api.Failure, false, never},
		{run, shArgs(`sleep 300 &`), api.Success, true, never},
		{run, shArgs(`sleep 0.01 &`), api.Success, false, never},
		{run, commandArgs("sleep", "300"), "", false, 20 * time.Millisecond},
		{"shell.start", commandArgs("cat"), api.Success, true, never},
		{"shell.which", rig.Args{"command": "git"}, api.Success, false, never},
	}
	return steps[i%len(steps)]
}

// engineHoldings is what an engine has of the system's.
type engineHoldings struct{ descriptors, keepers, zombies int }

func (o shellOwner) holdings() (h engineHoldings) {
	pid := fmt.Sprint(o.engine.Cmd.Process.Pid)
	descriptors, err := os.ReadDir("/proc/" + pid + "/fd")
	if err != nil {
		o.t.Fatal(err)
	}
	states, _ := o.Command("ps", "-o", "state=", "--ppid", pid).Output() // It fails if there is no child.
	h.zombies = strings.Count(string(states), "Z")
	h.descriptors, h.keepers = len(descriptors), strings.Count(string(states), "\n")-h.zombies
	return h
}

// lastGoroutines ends the engine with the signal that has Go print them, and counts those that are not the runtime's own.
func (o shellOwner) lastGoroutines() (n int) {
	if err := o.engine.Cmd.Process.Signal(syscall.SIGQUIT); err != nil {
		o.t.Fatal(err)
	}
	rig.WaitFor(o.t, "the engine to end", o.engine.Ended)
	log := o.engine.Log()
	return strings.Count(log, "\ncreated by ") - strings.Count(log, "\ncreated by runtime.")
}

// leakTrial makes the calls, waits until no more than that many keepers are idle, and returns what the engine has gained.
func leakTrial(t testing.TB, calls, idleKeepers int) (gained engineHoldings, goroutines int) {
	fresh, o := newShellOwner(t), newShellOwner(t)
	o.WriteFile("unrunnable", "no program")
	before := o.holdings()
	o.mixedCalls(calls)
	rig.WaitFor(t, "keepers, zombies and descriptors to go", func() bool {
		gained = o.holdings()
		gained.descriptors -= before.descriptors + 2*gained.keepers // The two sockets of each keeper go with it.
		return gained.zombies == 0 && gained.keepers <= idleKeepers && gained.descriptors <= 0
	})
	if left := o.processes(); len(left) > 0 {
		t.Errorf("%v still run", left)
	}
	return gained, o.lastGoroutines() - fresh.lastGoroutines()
}

func TestLeaksNoneAfterMixedCalls(t *testing.T) {
	t.Parallel()
	// A leak would show once for each of the 20 rounds. An idle keeper has a goroutine, and so has a connection that is closing.
	if gained, goroutines := leakTrial(t, 260, 8); goroutines > gained.keepers+4 {
		t.Errorf("%d goroutines were gained, with %d idle keepers", goroutines, gained.keepers)
	}
}

func BenchmarkLeaksAfter10000MixedCalls(b *testing.B) {
	for b.Loop() {
		gained, goroutines := leakTrial(b, 10_000, 0)
		b.ReportMetric(float64(gained.descriptors), "descriptors")
		b.ReportMetric(float64(goroutines), "goroutines")
		b.ReportMetric(float64(gained.zombies), "zombies")
		b.ReportMetric(float64(gained.keepers), "keepers")
	}
}

//go:build linux

package e2e_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"deskhand/core/api"
	"deskhand/test/rig"
)

// crashRun is a data folder whose engine is killed again and again, with what its clients were told since the last check.
type crashRun struct {
	t      *testing.T
	r      *rig.Rig
	agent  *rig.Agent
	random *rand.Rand

	mu sync.Mutex
	// told has the status that the history must give each call.
	told map[string]api.CallStatus
	// deadline is the last run deadline, in seconds, whose change was answered.
	deadline int
	checked  int64
}

func TestCrashesLoseNothing(t *testing.T) {
	t.Parallel()
	const folders, kills = 4, 50
	for seed := range uint64(folders) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			c := &crashRun{t: t, r: rig.New(t), random: rand.New(rand.NewPCG(seed, 9)), told: map[string]api.CallStatus{}, deadline: 600}
			c.killAtStart()
			engine := c.r.Serve()
			c.agent = c.r.AddAgent("worker", "--allow", "shell,files", "--folder", c.r.Work)
			for round := range kills {
				c.killUnderLoad(engine, round)
				if round%5 == 0 {
					c.killAtStart()
				}
				engine = c.r.Serve()
				c.check()
			}
		})
	}
}

// killAtStart kills an engine while it may be making its files, or recovering from the last crash.
func (c *crashRun) killAtStart() {
	cmd := c.r.Command(c.r.Console(), "serve", "--port", "0")
	faultFree(c.t, cmd.Start())
	time.Sleep(time.Millisecond << c.random.IntN(7))
	faultFree(c.t, cmd.Process.Kill())
	_ = cmd.Wait() // It was killed.
}

func (c *crashRun) killUnderLoad(engine *rig.Engine, round int) {
	var load sync.WaitGroup
	if round%10 == 0 {
		c.startEndlessCall(&load, fmt.Sprint("endless-", round))
	}
	answers := make(chan struct{}, 64)
	for worker := range 4 {
		load.Go(func() {
			for i := 0; c.call(fmt.Sprintf("%d-%d-%d", round, worker, i), worker+i, round%10 == 0); i++ {
				select {
				case answers <- struct{}{}:
				default:
				}
			}
		})
	}
	owner := c.r.Owner()
	load.Go(func() {
		for {
			if _, err := api.SetSetting.Do(context.Background(), owner, api.Setting{ID: api.RunDeadline, Value: fmt.Sprint(c.deadline+1, "s")}); err != nil {
				return
			}
			c.deadline++
		}
	})
	for range 1 << c.random.IntN(7) {
		select {
		case <-answers:
		case <-time.After(time.Minute):
			c.t.Fatal("the engine does not answer")
		}
	}
	time.Sleep(time.Duration(c.random.IntN(2000)) * time.Microsecond)
	engine.Kill()
	load.Wait()
	c.agent.Client.Close()
	// A child that was just being started holds the engine's locks for an instant more.
	lock := flock.New(c.r.Data.File("engine.lock"))
	rig.WaitFor(c.t, "the data folder to be free", func() bool { free, _ := lock.TryLock(); return free })
	faultFree(c.t, lock.Unlock())
}

func (c *crashRun) startEndlessCall(load *sync.WaitGroup, id string) {
	req := rig.Request("shell.run", rig.Args{"command": "sh", "args": []string{"-c", "touch " + id + "; exec sleep 300"}, "timeoutMs": 300_000})
	req.ID, c.told[id] = id, api.Interrupted
	load.Go(func() { <-c.agent.Go(context.Background(), req) })
	faultsAwaitFile(c.t, filepath.Join(c.r.Work, id))
}

// call tells whether an answer came. Writes leave their id in a file, which shows what took effect.
func (c *crashRun) call(id string, kind int, commands bool) bool {
	req := rig.Request("fs.write", rig.Args{"path": "effects", "content": id + "\n", "mode": "append"})
	switch {
	case kind%4 == 0:
		req = rig.Request("app.list", nil)
	case kind%4 == 1 && commands:
		req = rig.Request("shell.run", rig.Args{"command": "true"})
	}
	req.ID, req.Reason = id, strings.Repeat("why ", kind%7*70)
	response, err := c.agent.Client.Call(context.Background(), req)
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.told[id] = response.Status
	}
	return err == nil
}

func (c *crashRun) check() {
	owner, recorded, checked := c.r.Owner(), map[string]api.CallStatus{}, c.checked
	defer owner.Close()
	for call, err := range api.All(c.t.Context(), owner, api.ListCalls, api.Query{}) {
		if faultFree(c.t, err); call.ID <= checked {
			break
		}
		if recorded[call.CallID], c.checked = call.Status, max(c.checked, call.ID); call.Status == api.Running {
			c.t.Errorf("the call %s is still running", call.CallID)
		}
	}
	for id, status := range c.told {
		if recorded[id] != status {
			c.t.Errorf("the call %s should be %s, and the history has %q", id, status, recorded[id])
		}
	}
	clear(c.told)
	effects, _ := os.ReadFile(filepath.Join(c.r.Work, "effects")) // No write may have got that far.
	for id := range strings.FieldsSeq(string(effects)) {
		if recorded[id] != api.Success && recorded[id] != api.Interrupted {
			c.t.Errorf("the call %s took effect, and the history has %q", id, recorded[id])
		}
	}
	c.r.WriteFile("effects", "")
	for _, setting := range rig.Do(c.r, api.ListSettings, api.None{}) {
		if setting.ID == api.RunDeadline {
			length, err := time.ParseDuration(setting.Value)
			saved := int(length.Seconds())
			if err != nil || saved < c.deadline || saved > c.deadline+1 {
				c.t.Errorf("the run deadline was set to %ds, and is %s", c.deadline, setting.Value)
			}
			c.deadline = saved
		}
	}
}

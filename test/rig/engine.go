package rig

import (
	"context"
	"os"
	"os/exec"
	"time"

	"deskhand/core/api"
)

// Engine is a running deskhand serve or deskhand-tray.
type Engine struct {
	URL string
	Cmd *exec.Cmd

	log  string
	done chan struct{}
}

// Serve starts deskhand serve on a free port.
func (r *Rig) Serve() *Engine {
	r.t.Helper()
	return r.Start(r.Command(r.Console(), "serve", "--port", "0"))
}

// StartTray starts deskhand-tray on a free port.
func (r *Rig) StartTray(args ...string) *Engine {
	r.t.Helper()
	return r.Start(r.Command(r.Tray(), append([]string{"--port", "0"}, args...)...))
}

// Start starts a command that is, or becomes, an engine on the rig's data folder, and waits until it answers.
// When the test ends, so does the engine, with all that it tracks.
func (r *Rig) Start(cmd *exec.Cmd) *Engine {
	r.t.Helper()
	log, err := os.CreateTemp(r.Bin, "engine-*.log")
	r.must(err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	r.must(cmd.Start())
	e := &Engine{Cmd: cmd, log: log.Name(), done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Cmd.ProcessState tells how it ended.
		close(e.done)
	}()
	r.t.Cleanup(func() { r.end(e) })
	WaitFor(r.t, "the engine to answer", func() bool {
		if e.Ended() {
			r.t.Fatalf("the engine ended at its start:\n%s", e.Log())
		}
		endpoint, _ := r.Data.Endpoint()
		e.URL = endpoint.URL
		return endpoint.PID == cmd.Process.Pid
	})
	return e
}

func (r *Rig) end(e *Engine) {
	if !e.Ended() {
		ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
		defer cancel()
		owner := r.Owner()
		_, _ = api.StopAll.Do(ctx, owner, api.None{}) // Whatever fails here, the engine is killed below.
		if _, err := api.Quit.Do(ctx, owner, api.None{}); err == nil {
			select {
			case <-e.done:
			case <-ctx.Done():
			}
		}
		e.Kill()
	}
	if r.t.Failed() {
		r.t.Logf("the engine printed:\n%s", e.Log())
	}
}

// Kill ends the engine as a crash would, and waits for that.
func (e *Engine) Kill() {
	_ = e.Cmd.Process.Kill() // It may have ended already.
	<-e.done
}

// Ended tells whether the engine's process has ended.
func (e *Engine) Ended() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

// Log returns what the engine has printed.
func (e *Engine) Log() string {
	text, _ := os.ReadFile(e.log)
	return string(text)
}

// Owner returns a client of the owner API.
func (r *Rig) Owner() *api.Client {
	r.t.Helper()
	owner, err := api.Owner(r.Data)
	r.must(err)
	r.t.Cleanup(owner.Close)
	return owner
}

// Do carries out an operation of the owner API, which must succeed.
func Do[In, Out any](r *Rig, op api.Op[In, Out], in In) Out {
	r.t.Helper()
	owner := r.Owner()
	defer owner.Close()
	out, err := op.Do(context.Background(), owner, in)
	r.must(err)
	return out
}

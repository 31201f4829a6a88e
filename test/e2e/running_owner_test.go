//go:build linux

package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/rig"
)

// shellOwner has Deskhand running, with an agent that may run programs in Work.
type shellOwner struct {
	*rig.Rig
	t      testing.TB
	engine *rig.Engine
	agent  *rig.Agent
}

// shellAnswer holds the result of any of the shell actions.
type shellAnswer struct {
	Cwd, Stdout, Stderr, Signal, JobID, State, Cursor, Path, Reason string
	ExitCode                                                        *int
	StdoutBytes, StderrBytes, SkippedBytes, LeftRunning             int
	Truncated, Lossy, More, Found, Untrusted                        bool
	Jobs                                                            []shellAnswer
}

func (a shellAnswer) exited(code int) bool { return a.ExitCode != nil && *a.ExitCode == code }

// newShellOwner starts deskhand serve with the variables, each of which is NAME=value.
func newShellOwner(t testing.TB, variables ...string) shellOwner {
	r := rig.New(t)
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		r.Setenv(name, value)
	}
	return shellOwnerOf(t, r, r.Serve())
}

func shellOwnerOf(t testing.TB, r *rig.Rig, engine *rig.Engine) shellOwner {
	return shellOwner{Rig: r, t: t, engine: engine}.withAgent("helper")
}

// withAgent returns the same owner, with a new agent in front.
func (o shellOwner) withAgent(name string, flags ...string) shellOwner {
	o.agent = o.AddAgent(name, append([]string{"--allow", "shell", "--folder", o.Work}, flags...)...)
	return o
}

func commandArgs(command string, args ...string) rig.Args {
	return rig.Args{"command": command, "args": args}
}

func shArgs(script string) rig.Args { return commandArgs("sh", "-c", script) }

func plusArg(args rig.Args, name string, value any) rig.Args {
	args[name] = value
	return args
}

func (o shellOwner) do(name string, args rig.Args) shellAnswer {
	o.t.Helper()
	return rig.Must[shellAnswer](o.agent, name, args)
}

func (o shellOwner) run(args rig.Args) shellAnswer {
	o.t.Helper()
	return o.do("shell.run", args)
}

func (o shellOwner) start(args rig.Args) (jobID string) {
	o.t.Helper()
	return o.do("shell.start", args).JobID
}

// await waits for a job to print the text or, with no text, to end.
func (o shellOwner) await(jobID, text string) shellAnswer {
	o.t.Helper()
	page := o.do("shell.read", rig.Args{"jobId": jobID, "until": text, "untilExit": text == ""})
	if !page.Found && (text != "" || page.State == "running") {
		o.t.Fatalf("waiting for %q gave %+v", text, page)
	}
	return page
}

// prints runs a command that must succeed with exactly that output.
func (o shellOwner) prints(want string, args rig.Args) {
	o.t.Helper()
	if got := o.run(args); got.Stdout != want || !got.exited(0) || got.Lossy {
		o.t.Errorf("%.200v: want %q, got %+v", args, want, got)
	}
}

// refuses makes a call that must fail with the code, and with a message that holds the hint.
func (o shellOwner) refuses(name string, args any, code action.Code, hint string) {
	o.t.Helper()
	if got := o.agent.Fail(name, args, code).Message; !strings.Contains(got, hint) {
		o.t.Errorf("%s %.200v: want %q in %q", name, args, hint, got)
	}
}

// timeOut runs a command into its timeout, with more time on each try, until it has got as far as printing the text.
func (o shellOwner) timeOut(args rig.Args, text string) (details shellAnswer) {
	o.t.Helper()
	for ms := 300; !strings.Contains(details.Stdout, text); ms *= 2 {
		failure := o.agent.Fail("shell.run", plusArg(args, "timeoutMs", ms), action.Timeout)
		raw, _ := json.Marshal(failure.Details)
		if err := json.Unmarshal(raw, &details, json.MatchCaseInsensitiveNames(true)); err != nil || ms > 30_000 {
			o.t.Fatalf("after %d ms the details are %s: %v", ms, raw, err)
		}
	}
	return details
}

func (o shellOwner) jobs() []api.Job { return rig.Do(o.Rig, api.ListJobs, api.None{}) }

func (o shellOwner) hasFile(name string) bool {
	_, err := os.Stat(filepath.Join(o.Work, name))
	return err == nil
}

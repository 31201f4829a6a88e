package builtin

import (
	"errors"
	"math"
	"os"
	"strings"
	"time"

	"deskhand/core/action"
	"deskhand/core/childenv"
	"deskhand/core/jobs"
	"deskhand/core/policy"
	"deskhand/core/text"
	"deskhand/platform/proc"
)

const (
	// usualWait is just under the minute that most clients wait for an answer.
	usualWait = 50 * time.Second
	// maxCommandBytes leaves room for a few MiB of input text, once JSON has escaped it.
	maxCommandBytes = 4 << 20
)

// programInput says which program is meant.
type programInput struct {
	Command string `json:"command" jsonschema:"Bare program name: no path, spaces or shell syntax"`
	Cwd     string `json:"cwd,omitzero" jsonschema:"Inside an approved folder; default: the first"`
	BinDir  string `json:"binDir,omitzero" jsonschema:"Folder to put first on PATH, e.g. .venv/bin"`
}

// commandInput is what shell.run and shell.start share.
type commandInput struct {
	programInput
	Args      []string          `json:"args,omitzero" jsonschema:"Each item is one literal argument"`
	TimeoutMs int64             `json:"timeoutMs,omitzero" min:"1"`
	Stdin     string            `json:"stdin,omitzero" history:"size"`
	Env       map[string]string `json:"env,omitzero" history:"size"`
	Encoding  string            `json:"encoding,omitzero" jsonschema:"Of the output; default utf-8"`
}

func milliseconds(ms int64) time.Duration {
	return time.Duration(min(ms, math.MaxInt64/int64(time.Millisecond))) * time.Millisecond
}

// place checks the name, and resolves the folders that the program is looked for and started in.
func (in programInput) place(call *action.Call) (launch *policy.Launch, err error) {
	if err := policy.CheckCommand(in.Command); err != nil {
		return nil, err
	}
	launch = &policy.Launch{Command: in.Command}
	if launch.Cwd, err = call.Folders.Dir("", in.Cwd); err != nil || in.BinDir == "" {
		return launch, err
	}
	if launch.BinDir, err = call.Folders.Dir(launch.Cwd, in.BinDir); strings.ContainsRune(launch.BinDir, os.PathListSeparator) {
		return nil, action.Errorf(action.InvalidArguments, "binDir %q holds %q, which PATH cannot carry. Name one folder without it.", launch.BinDir, os.PathListSeparator)
	}
	return launch, err
}

// spec makes every check of a command, and returns what would start.
func (in commandInput) spec(call *action.Call, table *jobs.Table, env *childenv.Source, background bool) (jobs.Spec, error) {
	spec := jobs.Spec{Agent: call.Agent.Name}
	launch, err := in.place(call)
	if err != nil {
		return spec, err
	}
	if err := childenv.Check(in.Env); err != nil {
		return spec, err
	}
	if spec.Encoding, err = text.Lookup(in.Encoding); err != nil {
		return spec, err
	}
	launch.Args, launch.Stdin, launch.Env, launch.Job = in.Args, in.Stdin, in.Env, background
	spec.Launch, spec.Env = launch, env.For(call.Agent, launch)
	if launch.Program, err = proc.Look(in.Command, spec.Env); errors.Is(err, proc.ErrNotProgram) {
		return spec, action.Errorf(action.NotFound, "%v. For files use the fs actions, for apps and links app.open and system.open_url, "+
			`or else run cmd itself: {"command":"cmd","args":["/c","dir"]}`, err)
	} else if err != nil {
		return spec, action.Errorf(action.NotFound, "there is no program %q on the owner's PATH, and shell built-ins and aliases do not exist here: in place of cd, pass cwd. "+
			`For a project's own tool pass its folder: {"binDir":"node_modules/.bin"}`, in.Command)
	}
	if err := proc.CheckArgs(launch.Program, in.Args); err != nil {
		return spec, action.Errorf(action.InvalidArguments, "%v.", err)
	}
	return spec, table.CheckRoom(spec.Agent, background)
}

// exit is how a command ended by itself.
type exit struct {
	ExitCode *int   `json:"exitCode,omitzero"`
	Signal   string `json:"signal,omitzero"`
}

func (e exit) record(cwd, stdout, stderr string) action.Record {
	if stdout != "" && stderr != "" && !strings.HasSuffix(stdout, "\n") {
		stdout += "\n"
	}
	return action.Record{Output: stdout + stderr, Cwd: cwd, ExitCode: e.ExitCode, Signal: e.Signal}
}

// jobInput names one of the agent's jobs.
type jobInput struct {
	JobID string `json:"jobId"`
}

package builtin

import (
	"cmp"
	"context"
	"strings"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/childenv"
	"deskhand/core/jobs"
	"deskhand/core/policy"
)

type runResult struct {
	Cwd string `json:"cwd"`
	exit
	Stdout      string `json:"stdout"`
	Stderr      string `json:"stderr"`
	StdoutBytes int64  `json:"stdoutBytes"`
	StderrBytes int64  `json:"stderrBytes"`
	Truncated   bool   `json:"truncated"`
	Lossy       bool   `json:"lossy"`
	DurationMs  int64  `json:"durationMs"`
	LeftRunning int    `json:"leftRunning"`
	JobID       string `json:"jobId"`
	action.Untrusted
}

func (r runResult) Record() action.Record { return r.record(r.Cwd, r.Stdout, r.Stderr) }

// runDetails is what there is of a command that was ended.
type runDetails struct {
	runResult
	Survivors []api.Process `json:"survivors,omitempty"`
}

func shellRun(table *jobs.Table, env *childenv.Source) *action.Action {
	return action.New(action.Info{
		Name: "shell.run",
		Description: `Run a program and wait for it: {"command":"git","args":["status"]}. There is no shell: no pipes, redirects, &&, variables or globs. ` +
			"A non-zero exitCode is not an error. Long output keeps its start and end. timeoutMs defaults to 50000; for servers and long work use shell.start.",
		Needs: policy.Shell, Deadline: func(l action.Limits) time.Duration { return l.Run }, MaxArgumentsBytes: maxCommandBytes,
		Destructive: true, OpenWorld: true,
	}, func(_ context.Context, call *action.Call, in commandInput) (action.Plan[runResult], error) {
		spec, err := in.spec(call, table, env, false)
		return action.Plan[runResult]{
			Timeout: cmp.Or(milliseconds(in.TimeoutMs), usualWait),
			Launch:  spec.Launch,
			Run: func(ctx context.Context) (runResult, error) {
				job, err := table.Start(spec)
				if err != nil {
					return runResult{}, err
				}
				return answerRun(job.ID(), spec.Launch.Cwd, job.Wait(ctx))
			},
		}, err
	})
}

func answerRun(id, cwd string, r jobs.Result) (runResult, error) {
	result := runResult{
		Cwd: cwd, exit: exit{r.ExitCode, r.Signal}, JobID: id, DurationMs: r.Duration.Milliseconds(), LeftRunning: r.Left + len(r.Survivors),
		Stdout: r.Stdout.Text, Stderr: r.Stderr.Text, StdoutBytes: r.Stdout.Bytes, StderrBytes: r.Stderr.Bytes,
		Truncated: r.Stdout.Truncated || r.Stderr.Truncated, Lossy: r.Stdout.Lossy || r.Stderr.Lossy,
	}
	if r.Cause == nil {
		return result, nil
	}
	failure := action.AsError(r.Cause).With(runDetails{result, r.Survivors})
	if r.State == api.JobTimeout {
		failure.Message += " For long work raise timeoutMs, or use shell.start."
	}
	failure.Message = strings.TrimSpace(failure.Message + " " + api.Stopped{Survivors: r.Survivors}.Warning())
	return result, failure
}

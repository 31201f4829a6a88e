package builtin

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/childenv"
	"deskhand/core/jobs"
	"deskhand/core/notifications"
	"deskhand/core/policy"
	"deskhand/core/text"
)

type startInput struct {
	commandInput
	Notify bool `json:"notify,omitzero" jsonschema:"Notify the owner when it ends"`
}

type startResult struct {
	JobID string `json:"jobId"`
}

func shellStart(table *jobs.Table, env *childenv.Source, sender *notifications.Sender) *action.Action {
	return action.New(action.Info{
		Name: "shell.start",
		Description: "Start a server or long work as a job, with the arguments of shell.run, and return at once. Follow it with shell.read; end it with shell.stop. " +
			"Without stdin, its input stays open for shell.write.",
		Needs: policy.Shell, Deadline: func(l action.Limits) time.Duration { return l.Job }, MaxArgumentsBytes: maxCommandBytes,
		Destructive: true, OpenWorld: true,
	}, func(_ context.Context, call *action.Call, in startInput) (action.Plan[startResult], error) {
		spec, err := in.spec(call, table, env, true)
		run := func(ctx context.Context) (startResult, error) {
			job, err := table.Start(spec)
			if err != nil {
				return startResult{}, err
			}
			if ctx.Err() != nil {
				job.Wait(ctx) // Nobody will learn its id, so it must not run on.
				return startResult{}, ctx.Err()
			}
			limit := min(cmp.Or(milliseconds(in.TimeoutMs), call.Limits.Job), call.Limits.Job)
			call.Continue(func() (action.Record, error) {
				ctx, cancel := context.WithTimeoutCause(context.Background(), limit, action.TimeLimit(limit))
				defer cancel()
				end := job.Wait(ctx)
				if in.Notify {
					command := policy.Entry{Command: in.Command, Args: in.Args}
					// What cannot be shown is in the notification history, and there is no call left to tell.
					_, _, _ = sender.Send(context.Background(), spec.Agent, call.Mask, in.Command+" "+howItEnded(end.End), text.Shorten(command.Masked(call.Mask), 200))
				}
				return exit{end.ExitCode, end.Signal}.record("", end.Stdout.Text, end.Stderr.Text), end.Cause
			})
			return startResult{JobID: job.ID()}, nil
		}
		return action.Plan[startResult]{Timeout: usualWait, Launch: spec.Launch, Run: run}, err
	})
}

func howItEnded(end jobs.End) string {
	switch {
	case end.State == api.JobTimeout:
		return "ran out of time"
	case end.State == api.JobStopped:
		return "was stopped"
	case end.ExitCode == nil:
		return "was ended by " + end.Signal
	case *end.ExitCode != 0:
		return fmt.Sprintf("failed with exit code %d", *end.ExitCode)
	}
	return "finished"
}

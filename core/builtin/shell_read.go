package builtin

import (
	"context"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/jobs"
	"deskhand/core/policy"
	"deskhand/core/text"
)

type readJobInput struct {
	jobInput
	Cursor    string `json:"cursor,omitzero" jsonschema:"From the last read; default: the start"`
	WaitMs    *int64 `json:"waitMs,omitzero" min:"0" jsonschema:"How long to wait for new output; default 0, or 50000 with until or untilExit"`
	Until     string `json:"until,omitzero" jsonschema:"Wait for this plain text"`
	UntilExit bool   `json:"untilExit,omitzero"`
	Encoding  string `json:"encoding,omitzero"`
}

type readJobResult struct {
	State api.JobState `json:"state"`
	exit
	// Reason says why a command that did not exit by itself was ended.
	Reason       string `json:"reason,omitzero"`
	Stdout       string `json:"stdout"`
	Stderr       string `json:"stderr"`
	Cursor       string `json:"cursor"`
	More         bool   `json:"more"`
	Found        *bool  `json:"found,omitzero"`
	SkippedBytes int64  `json:"skippedBytes"`
	Lossy        bool   `json:"lossy"`
	action.Untrusted
}

// Record leaves out the exit, which the history has on the call that started the command.
func (r readJobResult) Record() action.Record { return exit{}.record("", r.Stdout, r.Stderr) }

func shellRead(table *jobs.Table) *action.Action {
	// A wait that runs out is an answer and not a timeout, so the deadline comes a little after the longest.
	const grace = 5 * time.Second
	return action.New(action.Info{
		Name:        "shell.read",
		Description: "Read a page of the output of a job or an earlier shell.run, and its state. Pass the returned cursor to go on; more says that another page is ready.",
		Needs:       policy.Shell, Deadline: func(l action.Limits) time.Duration { return l.Run + grace }, ReadOnly: true,
	}, func(_ context.Context, call *action.Call, in readJobInput) (plan action.Plan[readJobResult], err error) {
		job, err := table.Find(call.Agent.Name, in.JobID)
		if err != nil {
			return plan, err
		}
		reading, err := in.reading(job, call.Limits.Run)
		plan.Run = func(ctx context.Context) (readJobResult, error) {
			page, err := job.Read(ctx, reading)
			result := readJobResult{
				State: page.State, exit: exit{page.ExitCode, page.Signal}, Stdout: page.Stdout, Stderr: page.Stderr,
				Cursor: page.Next.String(), More: page.More, SkippedBytes: page.Skipped, Lossy: page.Lossy,
			}
			if page.Cause != nil {
				result.Reason = action.AsError(page.Cause).Message
			}
			if in.Until != "" {
				result.Found = &page.Found
			}
			return result, err
		}
		return plan, err
	})
}

func (in readJobInput) reading(job *jobs.Job, longest time.Duration) (r jobs.Reading, err error) {
	r.Until, r.UntilExit = in.Until, in.UntilExit
	if in.WaitMs != nil {
		r.Wait = min(milliseconds(*in.WaitMs), longest)
	} else if in.Until != "" || in.UntilExit {
		r.Wait = min(usualWait, longest)
	}
	if in.Encoding != "" {
		encoding, err := text.Lookup(in.Encoding)
		if err != nil {
			return r, err
		}
		r.Encoding = &encoding
	}
	r.From, err = job.ParseCursor(in.Cursor)
	return r, err
}

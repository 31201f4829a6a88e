package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/jobs"
	"deskhand/core/policy"
)

type writeJobInput struct {
	jobInput
	Text  string `json:"text" history:"size" jsonschema:"Sent as is: end a line with \\n"`
	Close bool   `json:"close,omitzero" jsonschema:"Then end the input"`
}

type writeJobResult struct {
	Bytes int `json:"bytes"`
}

func shellWrite(table *jobs.Table) *action.Action {
	return action.New(action.Info{
		Name:        "shell.write",
		Description: "Send text to a job's standard input.",
		Needs:       policy.Shell, MaxArgumentsBytes: maxCommandBytes, Destructive: true, OpenWorld: true,
	}, func(_ context.Context, call *action.Call, in writeJobInput) (action.Plan[writeJobResult], error) {
		job, err := table.Find(call.Agent.Name, in.JobID)
		if err == nil {
			err = job.CheckInput()
		}
		return action.Plan[writeJobResult]{Run: func(ctx context.Context) (writeJobResult, error) {
			return writeJobResult{Bytes: len(in.Text)}, job.Write(ctx, in.Text, in.Close)
		}}, err
	})
}

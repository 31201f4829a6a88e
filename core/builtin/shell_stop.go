package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/jobs"
	"deskhand/core/policy"
)

type stopResult struct {
	State api.JobState `json:"state"`
}

func shellStop(table *jobs.Table) *action.Action {
	return action.New(action.Info{
		Name:        "shell.stop",
		Description: "End a job with all its descendants, or what a finished command left running.",
		Needs:       policy.Shell, Destructive: true, Idempotent: true,
	}, func(_ context.Context, call *action.Call, in jobInput) (action.Plan[stopResult], error) {
		job, err := table.Find(call.Agent.Name, in.JobID)
		return action.Plan[stopResult]{Run: func(context.Context) (stopResult, error) {
			stopped := api.Stopped{Survivors: job.Stop(action.Errorf(action.Cancelled, "the agent stopped it."))}
			if warning := stopped.Warning(); warning != "" {
				return stopResult{}, action.Errorf(action.Failed, "%s Tell the owner.", warning)
			}
			return stopResult{State: job.End().State}, nil
		}}, err
	})
}

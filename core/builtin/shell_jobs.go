package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/jobs"
	"deskhand/core/policy"
)

type listedJob struct {
	JobID   string       `json:"jobId"`
	Command string       `json:"command"`
	Args    []string     `json:"args"`
	Cwd     string       `json:"cwd"`
	State   api.JobState `json:"state"`
	exit
	DurationMs  int64 `json:"durationMs"`
	LeftRunning int   `json:"leftRunning"`
}

type jobsResult struct {
	Jobs []listedJob `json:"jobs"`
}

func shellJobs(table *jobs.Table) *action.Action {
	return action.New(action.Info{
		Name:        "shell.jobs",
		Description: "List your jobs, running commands, and finished ones that left something running, newest first.",
		Needs:       policy.Shell, ReadOnly: true, Idempotent: true,
	}, func(_ context.Context, call *action.Call, _ noArguments) (action.Plan[jobsResult], error) {
		return action.Plan[jobsResult]{Run: func(context.Context) (result jobsResult, _ error) {
			for _, j := range table.List(call.Agent.Name) {
				result.Jobs = append(result.Jobs, listedJob{
					JobID: j.ID, Command: j.Command, Args: j.Args, Cwd: j.Cwd, State: j.State, exit: exit{j.ExitCode, j.Signal},
					DurationMs: j.DurationMs, LeftRunning: j.LeftRunning,
				})
			}
			return result, nil
		}}, nil
	})
}

package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/childenv"
	"deskhand/core/policy"
	"deskhand/platform/proc"
)

type whichResult struct {
	Found bool   `json:"found"`
	Path  string `json:"path,omitzero"`
}

func shellWhich(env *childenv.Source) *action.Action {
	return action.New(action.Info{
		Name:        "shell.which",
		Description: "Tell whether a program exists, and which file shell.run would start. Starts nothing.",
		Needs:       policy.Shell, ReadOnly: true, Idempotent: true,
	}, func(_ context.Context, call *action.Call, in programInput) (action.Plan[whichResult], error) {
		launch, err := in.place(call)
		return action.Plan[whichResult]{Run: func(context.Context) (whichResult, error) {
			path, err := proc.Look(in.Command, env.For(call.Agent, launch))
			return whichResult{Found: err == nil, Path: path}, nil
		}}, err
	})
}

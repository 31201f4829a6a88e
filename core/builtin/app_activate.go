package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/policy"
	"deskhand/platform/apps"
)

type appActivateOut struct {
	App appOut `json:"app"`
	action.Untrusted
}

func appActivate(d *apps.Desktop) *action.Action {
	return action.New(action.Info{
		Name:        "app.activate",
		Description: "Bring a running app, or one window, to the front and give it the focus. Pass either app or windowId.",
		Needs:       policy.App,
		Idempotent:  true,
	}, func(ctx context.Context, _ *action.Call, in appTargetIn) (action.Plan[appActivateOut], error) {
		if err := in.check(); err != nil {
			return action.Plan[appActivateOut]{}, err
		}
		step, err := d.PlanActivate(ctx, apps.Target(in))
		return appPlan(step, func(app *apps.App) appActivateOut { return appActivateOut{App: newAppOut(app, nil)} }), appError(err)
	})
}

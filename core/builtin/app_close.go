package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/policy"
	"deskhand/platform/apps"
)

type appCloseOut struct {
	App    appOut `json:"app"`
	Closed int    `json:"closed" jsonschema:"How many windows were seen to close."`
	action.Untrusted
}

func appClose(d *apps.Desktop) *action.Action {
	return action.New(action.Info{
		Name: "app.close",
		Description: "Close all of an app's windows, or one window, as the close button does. Pass either app or windowId. " +
			"It never forces: an app that asks about unsaved work gives STILL_OPEN.",
		Needs:       policy.App,
		Destructive: true,
	}, func(ctx context.Context, _ *action.Call, in appTargetIn) (action.Plan[appCloseOut], error) {
		if err := in.check(); err != nil {
			return action.Plan[appCloseOut]{}, err
		}
		step, err := d.PlanClose(ctx, apps.Target(in))
		return appPlan(step, func(closed apps.Closed) appCloseOut {
			return appCloseOut{App: newAppOut(closed.App, nil), Closed: closed.Windows}
		}), appError(err)
	})
}

package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/policy"
	"deskhand/platform/apps"
)

type appOpenIn struct {
	App string `json:"app" jsonschema:"The app's whole name or its id, such as Firefox. Not a path, a command line or a URL."`
}

type appOpenOut struct {
	App            appOut `json:"app"`
	AlreadyRunning *bool  `json:"alreadyRunning,omitzero" jsonschema:"Absent where the desktop hides its windows."`
	WindowSeen     bool   `json:"windowSeen" jsonschema:"False if the app was started but no window of it was seen."`
	Note           string `json:"note,omitzero" jsonschema:"Why no window was seen."`
	action.Untrusted
}

func appOpen(d *apps.Desktop) *action.Action {
	return action.New(action.Info{
		Name:        "app.open",
		Description: "Start an installed app and wait for its window, or bring it forward if it is running. It takes no files or arguments.",
		Needs:       policy.App,
		Idempotent:  true,
	}, func(ctx context.Context, _ *action.Call, in appOpenIn) (action.Plan[appOpenOut], error) {
		if err := checkAppName(in.App); err != nil {
			return action.Plan[appOpenOut]{}, err
		}
		step, err := d.PlanOpen(ctx, in.App)
		return appPlan(step, newAppOpenOut), appError(err)
	})
}

func newAppOpenOut(opened apps.Opened) appOpenOut {
	out := appOpenOut{App: newAppOut(opened.App, opened.Unseen), WindowSeen: opened.WindowSeen, Note: unseenNote(opened.Unseen)}
	if opened.Unseen == nil {
		out.AlreadyRunning = &opened.AlreadyRunning
		if !opened.WindowSeen {
			out.Note = "It has shown no window yet. It may be slow to start, or have none. Check with app.list before opening it again."
		}
	}
	return out
}

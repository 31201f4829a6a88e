package builtin

import (
	"context"
	"errors"
	"strings"

	"deskhand/core/action"
	"deskhand/platform/apps"
	"deskhand/platform/apps/adapter"
)

// appOut has only an id and a name where the desktop hides its windows.
type appOut struct {
	ID      string      `json:"id"`
	Name    string      `json:"name"`
	Running *bool       `json:"running,omitzero"`
	Active  *bool       `json:"active,omitzero"`
	PIDs    []int       `json:"pids,omitzero"`
	Windows []windowOut `json:"windows,omitzero"`
}

type windowOut struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Active bool   `json:"active"`
}

func newAppOut(app *apps.App, unseen error) appOut {
	out := appOut{ID: app.ID, Name: app.Name}
	if unseen == nil {
		out.Running, out.Active = &app.Running, &app.Active
		out.PIDs, out.Windows = append([]int{}, app.PIDs...), newWindowsOut(app.Windows)
	}
	return out
}

func newWindowsOut(windows []adapter.Window) []windowOut {
	out := make([]windowOut, len(windows))
	for i, w := range windows {
		out[i] = windowOut{ID: w.ID, Title: w.Title, Active: w.Active}
	}
	return out
}

func unseenNote(unseen error) string {
	if unseen == nil {
		return ""
	}
	return "Windows cannot be seen here, so it is not known what is running. " + unseen.Error()
}

type appTargetIn struct {
	App      string `json:"app,omitzero" jsonschema:"The app's whole name or its id. Not a window title."`
	WindowID string `json:"windowId,omitzero" jsonschema:"The id of one window, from app.list."`
}

func (in appTargetIn) check() error {
	switch {
	case (in.App == "") == (in.WindowID == ""):
		return action.Errorf(action.InvalidArguments, `pass either app or windowId, and not both: {"app":"Firefox"}, or a window's id from app.list.`)
	case len(in.WindowID) > longestAppName:
		return action.Errorf(action.InvalidArguments, "windowId has %d bytes, which no id has. Pass a window's id from app.list.", len(in.WindowID))
	case in.App != "":
		return checkAppName(in.App)
	}
	return nil
}

const longestAppName = 1024

func checkAppName(name string) error {
	if strings.TrimSpace(name) == "" || len(name) > longestAppName {
		return action.Errorf(action.InvalidArguments, `app must be a name or an id of 1 to %d bytes, as app.list gives it: {"app":"Firefox"}`, longestAppName)
	}
	return nil
}

// appPlan runs a step, and puts its outcome or its error in the form of the wire.
func appPlan[Outcome, Out any](step apps.Step[Outcome], convert func(Outcome) Out) action.Plan[Out] {
	return action.Plan[Out]{Run: func(ctx context.Context) (out Out, err error) {
		outcome, err := step(ctx)
		if err != nil {
			return out, appError(err)
		}
		return convert(outcome), nil
	}}
}

// appErrorDetails goes with every error of the apps layer, since each message may quote an app's name.
type appErrorDetails struct {
	Suggestions []appOut    `json:"suggestions,omitzero"`
	Candidates  []appOut    `json:"candidates,omitzero"`
	Closed      *int        `json:"closed,omitzero"`
	Windows     []windowOut `json:"windows,omitzero"`
	action.Untrusted
}

func appError(err error) error {
	failure, ok := errors.AsType[*apps.Error](err)
	if !ok {
		return err
	}
	var named []appOut
	for _, app := range failure.Apps {
		named = append(named, appOut{ID: app.ID, Name: app.Name})
	}
	var code action.Code
	var details appErrorDetails
	switch failure.Kind {
	case apps.NotFound:
		code, details.Suggestions = action.NotFound, named
	case apps.Ambiguous:
		code, details.Candidates = action.Ambiguous, named
	case apps.Protected:
		code = action.PermissionDenied
	case apps.NotStarted:
		code = action.Failed
	case apps.NotActivated:
		code = action.NotActivated
	case apps.StillOpen:
		code, details.Closed, details.Windows = action.StillOpen, &failure.Closed, newWindowsOut(failure.Windows)
	}
	return &action.Error{Code: code, Message: failure.Message, Details: details}
}

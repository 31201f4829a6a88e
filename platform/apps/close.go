package apps

import (
	"context"
	"slices"

	"deskhand/platform/apps/adapter"
)

// Closed is the outcome of closing.
type Closed struct {
	App *App
	// Windows counts those that were seen to go.
	Windows int
}

// PlanClose checks a request to close a running app's windows, or one window, as their close buttons do.
func (d *Desktop) PlanClose(ctx context.Context, target Target) (Step[Closed], error) {
	app, window, err := d.find(ctx, target)
	if err != nil {
		return nil, err
	}
	recipients, windows := app.recipients(), app.Windows
	if window != nil {
		recipients = []adapter.Window{*window}
		windows = recipients
	}
	switch {
	case slices.ContainsFunc(recipients, func(w adapter.Window) bool { return w.Shell }), !app.Running && len(app.shell) > 0:
		return nil, errorf(Protected, "%q is a part of the desktop itself, which no agent may close. Leave it open.", app.Name)
	case !app.Running:
		return nil, errorf(NotFound, "%q has no open window, so there is nothing to close. Use app.list to see what is open.", app.Name)
	}
	return func(ctx context.Context) (Closed, error) { return d.close(ctx, app, recipients, windows) }, nil
}

// close asks the recipients, and counts how many of the windows go with them.
func (d *Desktop) close(ctx context.Context, app *App, recipients, windows []adapter.Window) (Closed, error) {
	o, err := d.observe(ctx)
	if err != nil {
		return Closed{}, err
	}
	defer o.stop()

	// A refusal is judged by the outcome: an app may take all its windows along with the first.
	var asked []adapter.Window
	var refusal error
	for _, w := range recipients {
		if err := d.windows.Close(ctx, w); err != nil {
			refusal = err
		} else {
			asked = append(asked, w)
		}
	}
	var open []adapter.Window
	_, err = o.until(ctx, d.waits.closing, func(now []adapter.Window) bool {
		open = now
		return len(among(open, asked)) == 0
	})
	if err != nil {
		return Closed{}, err
	}

	left := among(open, windows)
	closed := len(windows) - len(left)
	var stillOpen *Error
	switch {
	case len(among(open, recipients)) == 0:
		return Closed{App: d.group(d.index.Load(), open).current(app), Windows: closed}, nil
	case asked == nil && isUnavailable(refusal):
		return Closed{}, refusal
	case refusal != nil:
		stillOpen = errorf(StillOpen, "%q could not be asked to close: %v. Nothing was forced. Ask the owner to close it.", app.Name, refusal)
	default:
		stillOpen = errorf(StillOpen, "%q was asked to close, and is still open after %v. It may be asking about unsaved work. "+
			"Nothing was forced. Ask the owner to answer it.", app.Name, d.waits.closing)
	}
	stillOpen.Windows, stillOpen.Closed = left, closed
	return Closed{}, stillOpen
}

package apps

import (
	"context"
	"slices"

	"deskhand/platform/apps/adapter"
)

// PlanActivate checks a request to show a running app or one window, and give it the focus.
func (d *Desktop) PlanActivate(ctx context.Context, target Target) (Step[*App], error) {
	app, window, err := d.find(ctx, target)
	switch {
	case err != nil:
		return nil, err
	case !app.Running:
		return nil, errorf(NotFound, "%q has no open window. Use app.open to start it.", app.Name)
	}
	return func(ctx context.Context) (*App, error) { return d.activate(ctx, app, window) }, nil
}

// activate asks for the window or, with none, for the app, and returns the app as it is once it has the focus.
func (d *Desktop) activate(ctx context.Context, app *App, window *adapter.Window) (*App, error) {
	o, err := d.observe(ctx)
	if err != nil {
		return nil, err
	}
	defer o.stop()

	recipients := app.recipients()
	recipient := recipients[max(0, slices.IndexFunc(recipients, isActive))]
	if window != nil {
		recipient = *window
	}
	var focused bool
	settled := func(windows []adapter.Window) bool {
		app = d.group(d.index.Load(), windows).current(app)
		wanted := app.handles
		if window != nil {
			wanted = among(windows, []adapter.Window{*window})
		}
		focused = slices.ContainsFunc(wanted, isActive)
		return focused || len(wanted) == 0
	}
	// A window that is just appearing can take the focus back before we have seen it given.
	const asks = 3
	for range asks {
		if err := d.windows.Activate(ctx, recipient); err != nil {
			if isUnavailable(err) || ctx.Err() != nil {
				return nil, err
			}
			return nil, errorf(NotActivated, "The desktop did not activate %q: %v. Ask the owner to switch to it.", app.Name, err)
		}
		switch done, err := o.until(ctx, d.waits.focus/asks, settled); {
		case err != nil:
			return nil, err
		case focused:
			return app, nil
		case done:
			return nil, errorf(NotActivated, "The window of %q closed before it got the focus. Use app.list to see what is open.", app.Name)
		}
	}
	return nil, errorf(NotActivated, "%q is running, but the desktop did not give it the focus within %v. "+
		"The screen may be locked, or a menu or dialog may hold the focus. Ask the owner to switch to it.", app.Name, d.waits.focus)
}

func isActive(w adapter.Window) bool { return w.Active }

package apps

import (
	"context"
	"errors"
	"slices"
	"time"

	"deskhand/platform/apps/adapter"
)

// Opened is the outcome of opening.
type Opened struct {
	App                        *App
	AlreadyRunning, WindowSeen bool
	// Unseen, if set, is why nothing is known about the app's windows, or about whether it was running.
	Unseen error
}

// PlanOpen checks a request to start an installed app, or to bring it forward if it is running.
func (d *Desktop) PlanOpen(ctx context.Context, name string) (Step[Opened], error) {
	if isOurName(name) {
		return nil, errOurs()
	}
	v, err := d.look(ctx)
	if err != nil {
		return nil, err
	}
	app, err := v.resolve(name, (*App).installed)
	switch {
	case err != nil:
		return nil, err
	case app.isOurs():
		return nil, errOurs()
	case errors.As(v.unseen, new(*adapter.NoDisplayError)):
		return nil, v.unseen
	case !app.installed() && !app.Running:
		return nil, errNoLauncher(app)
	}
	return func(ctx context.Context) (Opened, error) { return d.open(ctx, app) }, nil
}

func errNoLauncher(app *App) *Error {
	return errorf(NotFound, "The desktop's launcher does not show %q. Use app.list with installed to see what can be opened.", app.Name)
}

func (d *Desktop) open(ctx context.Context, app *App) (Opened, error) {
	// A second request waits for the first, and then finds the app running.
	stored, _ := d.opening.LoadOrStore(app.ID, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return Opened{}, ctx.Err()
	}

	v, err := d.look(ctx)
	if err != nil {
		return Opened{}, err
	}
	switch app = v.current(app); {
	case app.Running:
		if app, err = d.activate(ctx, app, nil); err != nil {
			return Opened{}, err
		}
		return Opened{App: app, AlreadyRunning: true, WindowSeen: len(app.Windows) > 0}, nil
	case !app.installed():
		return Opened{}, errNoLauncher(app)
	case v.unseen != nil:
		return Opened{App: app, Unseen: v.unseen}, d.startUnseen(ctx, app)
	}
	return d.start(ctx, app, v)
}

// start launches the app and waits for its window.
func (d *Desktop) start(ctx context.Context, app *App, before *view) (Opened, error) {
	o, err := d.observe(ctx)
	if err != nil {
		return Opened{}, err
	}
	defer o.stop()
	launch, err := d.launch(ctx, app)
	if err != nil {
		return Opened{}, err
	}
	o.exited = launch.Exited
	seen, err := o.until(ctx, d.waits.window, func(windows []adapter.Window) bool {
		fresh := slices.IndexFunc(windows, func(w adapter.Window) bool {
			return !w.WholeApp && cameFrom(launch, w) && !slices.ContainsFunc(before.windows, hasID(w.ID))
		})
		if fresh >= 0 {
			switch w := windows[fresh]; {
			case app.entry.Hosted:
				d.claims.add(onWindow(w), app.ID, windows)
			case before.index.match(w) == nil:
				d.claims.add(onProcess(w), app.ID, windows)
			}
		}
		app = d.group(before.index, windows).current(app)
		return fresh >= 0 || len(app.Windows) > 0
	})
	if err == nil && !seen && o.exit != nil {
		err = errDied(app, o.exit)
	}
	return Opened{App: app, WindowSeen: seen}, err
}

func cameFrom(launch adapter.Launch, w adapter.Window) bool {
	return w.PID != 0 && (w.PID == launch.PID || launch.Includes != nil && launch.Includes(w.PID))
}

// startUnseen launches the app on a desktop that hides its windows, where only a quick death can be seen.
func (d *Desktop) startUnseen(ctx context.Context, app *App) error {
	launch, err := d.launch(ctx, app)
	if err != nil || launch.Exited == nil {
		return err
	}
	select {
	case err := <-launch.Exited:
		if err != nil {
			return errDied(app, err)
		}
	case <-time.After(d.waits.crash):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (d *Desktop) launch(ctx context.Context, app *App) (adapter.Launch, error) {
	launch, err := d.catalog.Launch(ctx, *app.entry, d.env())
	if err != nil && !isUnavailable(err) && ctx.Err() == nil {
		err = errorf(NotStarted, "%q could not be started: %v. Ask the owner to repair or reinstall it.", app.Name, err)
	}
	return launch, err
}

func errDied(app *App, cause error) *Error {
	return errorf(NotStarted, "%q ended as soon as it started: %v. Ask the owner to start it from a terminal to see why.", app.Name, cause)
}

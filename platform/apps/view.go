package apps

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
)

// view is the desktop at one moment, with its windows grouped into apps.
type view struct {
	index   *index
	windows []adapter.Window
	// present holds the apps that have windows, most recently used first.
	present []*App
	byID    map[string]*App
	// unseen is the reason that this desktop shows us no windows, if so.
	unseen error
}

// look takes a view. A desktop that hides its windows is no error here, since its catalog is still of use.
func (d *Desktop) look(ctx context.Context) (*view, error) {
	entries, err := d.catalog.Entries(ctx)
	if err != nil {
		return nil, err
	}
	x := d.index.Load()
	if !x.describes(entries) {
		x = newIndex(entries)
		d.index.Store(x)
	}
	windows, err := d.windows.List(ctx)
	if err != nil && !isUnavailable(err) {
		return nil, err
	}
	v := d.group(x, windows)
	v.unseen = err
	return v, nil
}

func isUnavailable(err error) bool { return errors.As(err, new(*platform.UnavailableError)) }

func (d *Desktop) group(x *index, windows []adapter.Window) *view {
	v := &view{index: x, windows: windows, byID: map[string]*App{}}
	for _, w := range windows {
		app := d.appOf(x, w)
		if v.byID[app.ID] == nil {
			v.byID[app.ID] = &app
			v.present = append(v.present, &app)
		}
		v.byID[app.ID].add(w)
	}
	return v
}

// appOf returns the window's app, as yet with no windows.
func (d *Desktop) appOf(x *index, w adapter.Window) App {
	if app := cmp.Or(x.byID[d.claims.entryID(w)], x.match(w)); app != nil {
		return *app
	}
	id := ownID(w)
	name := cmp.Or(w.AppName, id)
	if x.byID[id] != nil {
		id = "running:" + id
	}
	return App{ID: id, Name: name, names: []string{fold(name), fold(id)}}
}

// ownID is the id of a window's app when no entry gives one.
func ownID(w adapter.Window) string {
	var key string
	if len(w.Keys) > 0 {
		key = w.Keys[0]
	}
	return cmp.Or(w.AppID, key, w.AppName, "window:"+w.ID)
}

// all yields the apps that have windows, and then the other installed ones by name.
func (v *view) all() iter.Seq[*App] {
	return func(yield func(*App) bool) {
		for _, app := range v.present {
			if !yield(app) {
				return
			}
		}
		for i := range v.index.apps {
			if app := &v.index.apps[i]; app.installed() && v.byID[app.ID] == nil && !yield(app) {
				return
			}
		}
	}
}

// current returns the app as this view has it, running or not.
func (v *view) current(app *App) *App {
	return cmp.Or(v.byID[app.ID], &App{ID: app.ID, Name: app.Name, entry: app.entry})
}

// observation follows the windows from before a request until its outcome shows.
type observation struct {
	windows adapter.Windows
	changed <-chan struct{}
	stop    context.CancelFunc
	// exited, if set, follows a launched program. Its failure ends the wait, and is kept in exit.
	exited <-chan error
	exit   error
}

func (d *Desktop) observe(ctx context.Context) (*observation, error) {
	ctx, stop := context.WithCancel(ctx)
	changed, err := d.windows.Watch(ctx)
	if err != nil {
		stop()
		return nil, err
	}
	return &observation{windows: d.windows, changed: changed, stop: stop}, nil
}

// until shows the windows to done now, after each change, and a last time at the limit. It tells whether done agreed.
func (o *observation) until(ctx context.Context, limit time.Duration, done func([]adapter.Window) bool) (bool, error) {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	var last bool
	for {
		windows, err := o.windows.List(ctx)
		if err != nil {
			return false, err
		}
		if done(windows) {
			return true, nil
		}
		if last {
			return false, nil
		}
		select {
		case _, open := <-o.changed:
			if !open {
				o.changed = nil
			}
		case o.exit = <-o.exited:
			last, o.exited = o.exit != nil, nil
		case <-timer.C:
			last = true
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

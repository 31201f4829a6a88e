package window

import (
	"context"
	"errors"
	"time"

	"fyne.io/fyne/v2"

	"deskhand/core/api"
	"deskhand/core/home"
)

// scope is the life of a page or a sheet.
type scope struct {
	context.Context
	end context.CancelFunc
}

func (w *window) newScope() *scope {
	ctx, end := context.WithCancel(w.ctx)
	return &scope{ctx, end}
}

// rest is the pause after a load, which bounds the work of the window however busy the engine is.
const rest = 400 * time.Millisecond

// feed keeps something on the screen up to date with a listing of the engine's.
type feed struct {
	scope    *scope
	revision func(api.Revisions) uint64
	// stale comes from the engine and waits out the rest. asked comes from the owner and does not.
	stale, asked chan struct{}
}

// follow loads and shows now, and again whenever revision changes, until the scope ends.
// prepare and show run on Fyne's goroutine. The load that prepare returns runs on another, and may be nil to skip a turn.
func follow[T any](w *window, in *scope, revision func(api.Revisions) uint64, prepare func() func(context.Context) (T, error), show func(T)) *feed {
	f := &feed{scope: in, revision: revision, stale: make(chan struct{}, 1), asked: make(chan struct{}, 1)}
	w.feeds = append(w.feeds, f)
	reported := false
	turn := func() {
		var load func(context.Context) (T, error)
		fyne.DoAndWait(func() { load = prepare() })
		if load == nil {
			return
		}
		loaded, err := load(in)
		fyne.DoAndWait(func() {
			switch {
			case in.Err() != nil, errors.Is(err, home.ErrNotRunning), errors.Is(err, api.ErrLost):
			case err == nil:
				show(loaded)
			case !reported:
				reported = true
				w.fail(err)
			}
		})
	}
	go func() {
		for in.Err() == nil {
			turn()
			f.wait()
		}
	}()
	return f
}

// followList is follow for a listing that takes no input.
func followList[T any](w *window, op api.Op[api.None, T], revision func(api.Revisions) uint64, show func(T)) *feed {
	load := func(ctx context.Context) (T, error) { return op.Do(ctx, w.client, api.None{}) }
	return follow(w, w.page, revision, func() func(context.Context) (T, error) { return load }, show)
}

func (f *feed) wait() {
	var stale chan struct{}
	for rested := time.After(rest); ; {
		select {
		case <-rested:
			stale = f.stale
			continue
		case <-stale:
		case <-f.asked:
		case <-f.scope.Done():
		}
		return
	}
}

func (f *feed) notice(before, now api.Revisions) {
	if f.revision(before) != f.revision(now) {
		nudge(f.stale)
	}
}

// reload loads again at once.
func (f *feed) reload() { nudge(f.asked) }

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func settingsRevision(r api.Revisions) uint64      { return r.Settings }
func callsRevision(r api.Revisions) uint64         { return r.Calls }
func jobsRevision(r api.Revisions) uint64          { return r.Jobs }
func approvalsRevision(r api.Revisions) uint64     { return r.Approvals }
func notificationsRevision(r api.Revisions) uint64 { return r.Notifications }

// agentsRevision covers when each agent was last seen, too.
func agentsRevision(r api.Revisions) uint64 { return r.Settings + r.Calls }

// background does work away from Fyne's goroutine, and then shows its error or calls done, which may be nil.
func background[T any](w *window, work func(context.Context) (T, error), done func(T)) {
	go func() {
		result, err := work(w.ctx)
		fyne.Do(func() {
			if err != nil {
				w.fail(err)
				return
			}
			if done != nil {
				done(result)
			}
			w.report(result)
		})
	}()
}

// request is background for one operation of the owner API.
func request[In, Out any](w *window, op api.Op[In, Out], in In, done func(Out)) {
	background(w, func(ctx context.Context) (Out, error) { return op.Do(ctx, w.client, in) }, done)
}

// inTurn is background for changes that must reach the engine in the order they were made.
func inTurn[T any](w *window, work func(context.Context) (T, error), done func(T)) {
	before, answered := w.lastEdit, make(chan struct{})
	w.lastEdit = answered
	background(w, func(ctx context.Context) (T, error) {
		defer close(answered)
		if before != nil {
			<-before
		}
		return work(ctx)
	}, done)
}

package contract

import (
	"context"
	"errors"
	"slices"
	"time"

	"deskhand/platform/apps"
	"deskhand/platform/apps/adapter"
)

// Do plans a request and carries it out.
func Do[In, Outcome any](ctx context.Context, plan func(context.Context, In) (apps.Step[Outcome], error), in In) (outcome Outcome, err error) {
	step, err := plan(ctx, in)
	if err != nil {
		return outcome, err
	}
	return step(ctx)
}

func do[In, Outcome any](s suite, plan func(context.Context, In) (apps.Step[Outcome], error), in In) error {
	_, err := Do(s.t.Context(), plan, in)
	return err
}

func (s suite) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s suite) refused(kind apps.Kind, err error) apps.Error {
	s.t.Helper()
	refusal, ok := errors.AsType[*apps.Error](err)
	if !ok || refusal.Kind != kind {
		s.t.Fatalf("got %v, want %s", err, kind)
	}
	return *refusal
}

func (s suite) list(filter apps.Filter) []*apps.App {
	s.t.Helper()
	listing, err := s.Desktop.List(s.t.Context(), filter)
	s.must(errors.Join(err, listing.Unseen))
	return listing.Apps
}

func named(list []*apps.App, name string) *apps.App {
	if i := slices.IndexFunc(list, func(app *apps.App) bool { return app.Name == name }); i >= 0 {
		return list[i]
	}
	return nil
}

// window returns the first window of a running app.
func (s suite) window(name string) adapter.Window {
	s.t.Helper()
	app := named(s.list(apps.Filter{}), name)
	if app == nil || len(app.Windows) == 0 {
		s.t.Fatalf("%q has no window", name)
	}
	return app.Windows[0]
}

func (s suite) open(name string) apps.Opened {
	s.t.Helper()
	opened, err := Do(s.t.Context(), s.Desktop.PlanOpen, name)
	s.must(err)
	if !opened.WindowSeen {
		s.t.Fatalf("no window of %q was seen", name)
	}
	return opened
}

func (s suite) activate(target apps.Target, name string) {
	s.t.Helper()
	app, err := Do(s.t.Context(), s.Desktop.PlanActivate, target)
	s.must(err)
	if app.Name != name || !app.Active {
		s.t.Errorf("activating %+v gave %+v", target, app)
	}
	s.confirmFocus(name)
}

func (s suite) close(target apps.Target) apps.Closed {
	s.t.Helper()
	closed, err := Do(s.t.Context(), s.Desktop.PlanClose, target)
	s.must(err)
	return closed
}

func (s suite) waitFor(what string, condition func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (s suite) waitForView(what string, holds func([]Window) bool) {
	s.t.Helper()
	if s.View != nil {
		s.waitFor(what+" in the independent view", func() bool { return holds(s.View()) })
	}
}

// confirm reads the title of the app's window anew at each look, since a new window may still change it.
func (s suite) confirm(what, name string, holds func(title string, view []Window) bool) {
	s.t.Helper()
	s.waitForView(what, func(view []Window) bool { return holds(s.window(name).Title, view) })
}

func (s suite) confirmFocus(name string) {
	s.t.Helper()
	s.confirm("the focus on "+name, name, func(title string, view []Window) bool { return slices.Contains(view, Window{title, true}) })
}

func (s suite) confirmGone(title string) {
	s.t.Helper()
	s.waitForView(title+" to go", func(view []Window) bool { return !slices.ContainsFunc(view, titled(title)) })
}

func titled(title string) func(Window) bool {
	return func(w Window) bool { return w.Title == title }
}

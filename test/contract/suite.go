package contract

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/platform/apps"
	"deskhand/platform/apps/adapter"
)

// Run holds the desktop to the contract. Each check leaves the fixture's apps closed.
func Run(t *testing.T, f Fixture) {
	for _, check := range []struct {
		name    string
		applies bool
		run     func(suite)
	}{
		{"lists installed apps", true, suite.listsInstalledApps},
		{"opens, lists and closes", true, suite.opensListsAndCloses},
		{"activates", true, suite.activates},
		{"takes every name", true, suite.takesEveryName},
		{"never guesses", true, suite.neverGuesses},
		{"reports a broken app", f.Broken != nil, suite.reportsBrokenApps},
		{"shows a hidden window", f.Hide != nil, suite.showsHiddenWindows},
		{"tells windows apart", f.OpenWindows != nil && !f.WholeApps, suite.tellsWindowsApart},
		{"refuses one window of a whole app", f.WholeApps, suite.refusesOneWindow},
		{"leaves unsaved work open", f.Modify != nil, suite.leavesUnsavedWork},
	} {
		// A check that fails may leave windows behind, which would fail the rest for no reason of their own.
		if check.applies && !t.Run(check.name, func(t *testing.T) { check.run(suite{f, t}) }) {
			return
		}
	}
}

type suite struct {
	Fixture
	t *testing.T
}

func (s suite) listsInstalledApps() {
	if name, err := s.Desktop.Check(s.t.Context()); err != nil || name != s.Adapter {
		s.t.Fatalf("the adapter is %q, want %q: %v", name, s.Adapter, err)
	}
	installed := s.list(apps.Filter{Installed: true})
	for _, name := range []string{s.Editor, s.Other} {
		if app := named(installed, name); app == nil || app.ID == "" || app.Running {
			s.t.Errorf("%q is listed as %+v, want it installed and not running", name, app)
		}
	}
	for _, name := range s.Hidden {
		if named(installed, name) != nil {
			s.t.Errorf("%q is listed, though the launcher hides it", name)
		}
	}
	found := s.list(apps.Filter{Installed: true, Query: strings.ToUpper(s.Editor)})
	if named(found, s.Editor) == nil || named(found, s.Other) != nil {
		s.t.Errorf("a query for %q gave %+v", s.Editor, found)
	}
}

func (s suite) opensListsAndCloses() {
	opened := s.open(s.Editor)
	if opened.AlreadyRunning || !opened.App.Running {
		s.t.Errorf("the first open gave %+v", opened)
	}
	app := named(s.list(apps.Filter{}), s.Editor)
	if app == nil || app.ID != opened.App.ID || len(app.Windows) != 1 {
		s.t.Fatalf("the editor is listed as %+v, want one window", app)
	}
	s.confirm("the editor's window", s.Editor, func(title string, view []Window) bool { return slices.ContainsFunc(view, titled(title)) })
	title := s.window(s.Editor).Title

	if closed := s.close(apps.Target{App: app.ID}); closed.Windows != 1 || closed.App.Running {
		s.t.Errorf("closing gave %d windows and %+v", closed.Windows, closed.App)
	}
	if app := named(s.list(apps.Filter{}), s.Editor); app != nil {
		s.t.Errorf("the closed editor is listed: %+v", app)
	}
	s.confirmGone(title)
	s.refused(apps.NotFound, do(s, s.Desktop.PlanClose, apps.Target{App: s.Editor}))
	s.refused(apps.NotFound, do(s, s.Desktop.PlanActivate, apps.Target{App: s.Editor}))
}

func (s suite) activates() {
	s.open(s.Editor)
	s.open(s.Other)
	s.activate(apps.Target{App: s.Editor}, s.Editor)
	s.activate(apps.Target{WindowID: s.window(s.Other).ID}, s.Other)
	s.activate(apps.Target{App: s.Other}, s.Other)

	if again := s.open(s.Editor); !again.AlreadyRunning || !again.App.Active || len(again.App.Windows) != 1 {
		s.t.Errorf("opening a running app gave %+v and %+v", again, again.App)
	}
	s.confirmFocus(s.Editor)
	s.close(apps.Target{App: s.Editor})
	s.window(s.Other)
	s.close(apps.Target{App: s.Other})
}

func (s suite) takesEveryName() {
	id := s.open(s.Editor).App.ID
	for _, name := range append([]string{id, strings.ToUpper(s.Editor), strings.ToLower(s.Editor)}, s.OtherNames...) {
		if opened := s.open(name); opened.App.ID != id || !opened.AlreadyRunning {
			s.t.Errorf("%q opened %+v, want the running %q", name, opened.App, id)
		}
	}
	s.close(apps.Target{App: id})
}

func (s suite) neverGuesses() {
	for _, name := range append([]string{"nosuchapp", "/bin/sh", `C:\Windows\notepad.exe`, s.Editor + " file.txt", "https://example.com"}, s.Hidden...) {
		s.refused(apps.NotFound, do(s, s.Desktop.PlanOpen, name))
	}
	near := s.refused(apps.NotFound, do(s, s.Desktop.PlanOpen, s.Editor+"x"))
	if !slices.ContainsFunc(near.Apps, func(app apps.App) bool { return app.Name == s.Editor }) {
		s.t.Errorf("%q is not suggested: %s", s.Editor, near.Message)
	}
	s.refused(apps.NotFound, do(s, s.Desktop.PlanClose, apps.Target{WindowID: "nosuchwindow"}))
	s.refused(apps.Protected, do(s, s.Desktop.PlanOpen, "deskhand"))
	if app := named(s.list(apps.Filter{}), s.Editor); app != nil {
		s.t.Errorf("a refused call started %+v", app)
	}
}

func (s suite) reportsBrokenApps() {
	for _, name := range s.Broken {
		s.refused(apps.NotStarted, do(s, s.Desktop.PlanOpen, name))
	}
}

func (s suite) showsHiddenWindows() {
	s.open(s.Other)
	s.open(s.Editor)
	for way, hide := range s.Hide {
		s.activate(apps.Target{App: s.Editor}, s.Editor)
		hide(s.window(s.Editor).Title)
		s.waitFor("the editor to lose the focus by "+way, func() bool { return !s.window(s.Editor).Active })
		s.activate(apps.Target{App: s.Editor}, s.Editor)
	}
	s.close(apps.Target{App: s.Editor})
	s.close(apps.Target{App: s.Other})
}

func (s suite) tellsWindowsApart() {
	const short, long, odd = "doc 1", "doc 10", `doc 記事本 é "$(id)" <b>`
	s.OpenWindows(short, long, odd)
	ids := map[string]string{}
	var app *apps.App
	s.waitFor("three windows of one app", func() bool {
		for _, app = range s.list(apps.Filter{Query: long}) {
			for _, w := range app.Windows {
				ids[w.Title] = w.ID
			}
		}
		return ids[short] != "" && ids[long] != "" && ids[odd] != "" && app.Active
	})
	s.refused(apps.NotFound, do(s, s.Desktop.PlanClose, apps.Target{App: short}))

	for _, title := range []string{short, long} {
		s.must(do(s, s.Desktop.PlanActivate, apps.Target{WindowID: ids[title]}))
		s.waitForView("the focus on "+title, func(view []Window) bool { return slices.Contains(view, Window{title, true}) })
	}
	closed := s.close(apps.Target{WindowID: ids[short]})
	if closed.Windows != 1 || len(closed.App.Windows) != 2 {
		s.t.Errorf("closing one window closed %d and left %+v", closed.Windows, closed.App.Windows)
	}
	s.confirmGone(short)
	s.waitForView(long+" to stay", func(view []Window) bool { return slices.ContainsFunc(view, titled(long)) })
	s.refused(apps.NotFound, do(s, s.Desktop.PlanClose, apps.Target{WindowID: ids[short]}))

	if closed := s.close(apps.Target{App: app.ID}); closed.Windows != 2 {
		s.t.Errorf("closing the app closed %d windows, want 2", closed.Windows)
	}
	s.confirmGone(long)
}

func (s suite) refusesOneWindow() {
	s.open(s.Editor)
	if err := do(s, s.Desktop.PlanClose, apps.Target{WindowID: s.window(s.Editor).ID}); !errors.As(err, new(*platform.UnavailableError)) {
		s.t.Errorf("closing one window gave %v, want it unavailable", err)
	}
	s.close(apps.Target{App: s.Editor})
}

func (s suite) leavesUnsavedWork() {
	s.open(s.Editor)
	s.activate(apps.Target{App: s.Editor}, s.Editor)
	window := s.window(s.Editor)
	discard := s.Modify(window.Title)
	stays := s.refused(apps.StillOpen, do(s, s.Desktop.PlanClose, apps.Target{App: s.Editor}))
	if stays.Closed != 0 || !slices.ContainsFunc(stays.Windows, func(w adapter.Window) bool { return w.ID == window.ID }) {
		s.t.Errorf("got %d closed and %+v open", stays.Closed, stays.Windows)
	}
	s.confirm("the editor to stay", s.Editor, func(title string, view []Window) bool { return slices.ContainsFunc(view, titled(title)) })

	// The focus goes to the editor's question, which counts as the editor.
	s.open(s.Other)
	s.must(do(s, s.Desktop.PlanActivate, apps.Target{App: s.Editor}))
	s.close(apps.Target{App: s.Other})
	discard()
	s.waitFor("the editor to end", func() bool { return named(s.list(apps.Filter{}), s.Editor) == nil })
}

package apps

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
)

func withEditor(windows ...adapter.Window) *fake {
	return &fake{entries: []adapter.Entry{entry("editor", "Editor"), entry("terminal", "Terminal")}, windows: windows}
}

func TestAnIgnoredRequestIsNoSuccess(t *testing.T) {
	d := withEditor(window("1", "editor")).desktop()
	_, err := do(t, d.PlanActivate, Target{App: "Editor"})
	wantKind(t, err, NotActivated)
	_, err = do(t, d.PlanOpen, "Editor")
	wantKind(t, err, NotActivated)
	_, err = do(t, d.PlanClose, Target{App: "Editor"})
	wantKind(t, err, StillOpen)
}

func TestARequestThatWasLostIsRepeated(t *testing.T) {
	f := withEditor(window("1", "editor"))
	f.onActivate = func(w adapter.Window) error {
		w.Active = len(f.requests) > 1
		f.show(w)
		return nil
	}
	if app, err := do(t, f.desktop().PlanActivate, Target{App: "Editor"}); err != nil || !app.Active {
		t.Errorf("got %+v, %v", app, err)
	}
	f.wantRequests(t, "activate 1", "activate 1")
}

func TestTheFocusOnASiblingDoesNotActivateAWindow(t *testing.T) {
	sibling := window("2", "editor")
	sibling.Active = true
	_, err := do(t, withEditor(window("1", "editor"), sibling).desktop().PlanActivate, Target{WindowID: "1"})
	wantKind(t, err, NotActivated)
}

func TestARefusalGivesItsReason(t *testing.T) {
	f := withEditor(window("1", "editor"), window("2", "editor"))
	f.onActivate = func(adapter.Window) error { return errors.New("it is elevated") }
	f.onClose = func(w adapter.Window) error {
		if w.ID == "1" {
			return errors.New("it is elevated")
		}
		f.show(window("1", "editor"))
		return nil
	}
	_, err := do(t, f.desktop().PlanActivate, Target{App: "Editor"})
	if failure := wantKind(t, err, NotActivated); !strings.Contains(failure.Message, "elevated") {
		t.Error(failure.Message)
	}
	_, err = do(t, f.desktop().PlanClose, Target{App: "Editor"})
	if failure := wantKind(t, err, StillOpen); !strings.Contains(failure.Message, "elevated") || failure.Closed != 1 || len(failure.Windows) != 1 {
		t.Errorf("got %#v", failure)
	}
}

func TestClosingSparesTheShell(t *testing.T) {
	background, panel := window("background", "editor"), window("panel", "panel")
	background.Shell, panel.Shell = true, true
	f := withEditor(background, panel, window("1", "editor"))
	f.onClose = func(adapter.Window) error { f.show(background, panel); return nil }
	for _, target := range []Target{{App: "panel"}, {WindowID: "background"}} {
		_, err := f.desktop().PlanClose(t.Context(), target)
		wantKind(t, err, Protected)
	}
	if closed, err := do(t, f.desktop().PlanClose, Target{App: "Editor"}); err != nil || closed.Windows != 1 {
		t.Errorf("got %+v, %v", closed, err)
	}
	f.wantRequests(t, "close 1")
}

func TestAWholeAppIsAskedOnce(t *testing.T) {
	standIn := window("app", "editor")
	standIn.WholeApp = true
	f := withEditor(window("1", "editor"), window("2", "editor"), standIn)
	f.onClose = func(adapter.Window) error { f.show(); return nil }
	if closed, err := do(t, f.desktop().PlanClose, Target{App: "Editor"}); err != nil || closed.Windows != 2 {
		t.Errorf("got %+v, %v", closed, err)
	}
	f.wantRequests(t, "close app")
}

func TestOpenWaitsPastACleanExit(t *testing.T) {
	f := withEditor()
	f.onLaunch = func() adapter.Launch {
		time.AfterFunc(10*time.Millisecond, func() { f.show(window("1", "editor")) })
		return exitedWith(nil)
	}
	d := f.desktop()
	d.waits.window = time.Hour
	if opened, err := do(t, d.PlanOpen, "Editor"); err != nil || !opened.WindowSeen {
		t.Errorf("got %+v, %v", opened, err)
	}
}

func TestOpenDoesNotTakeAStrangersWindow(t *testing.T) {
	f := withEditor()
	f.onLaunch = func() adapter.Launch { f.show(window("1", "stranger")); return adapter.Launch{PID: 7} }
	if opened, err := do(t, f.desktop().PlanOpen, "Editor"); err != nil || opened.WindowSeen || opened.App.Running {
		t.Errorf("got %+v, %v", opened, err)
	}
}

func TestALaunchedWindowBelongsToItsEntry(t *testing.T) {
	for _, c := range []struct {
		key          string
		hosted, want bool
	}{{"odd-class", false, true}, {"terminal", true, true}, {"terminal", false, false}} {
		f := withEditor()
		f.entries[0].Hosted = c.hosted
		f.onLaunch = func() adapter.Launch { f.show(window("1", c.key)); return adapter.Launch{PID: 100} }
		d := f.desktop()
		if opened, err := do(t, d.PlanOpen, "Editor"); err != nil || !opened.WindowSeen {
			t.Errorf("%+v: got %+v, %v", c, opened, err)
		}
		if _, err := d.PlanClose(t.Context(), Target{App: "Editor"}); (err == nil) != c.want {
			t.Errorf("%+v: closing gave %v", c, err)
		}
	}
}

func TestOpensAtTheSameTimeStartOneApp(t *testing.T) {
	f := withEditor()
	f.onLaunch = func() adapter.Launch {
		w := window("1", "editor")
		w.Active = true
		time.AfterFunc(10*time.Millisecond, func() { f.show(w) })
		return adapter.Launch{}
	}
	d := f.desktop()
	d.waits.window = time.Hour
	var calls sync.WaitGroup
	for range 3 {
		calls.Go(func() {
			if _, err := do(t, d.PlanOpen, "Editor"); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	f.wantRequests(t, "launch editor", "activate 1", "activate 1")
}

func TestWhereWindowsAreHidden(t *testing.T) {
	f := withEditor()
	f.unseen = &platform.UnavailableError{Reason: "No extension.", Remedy: "Install it."}
	d := f.desktop()
	_, listErr := d.List(t.Context(), Filter{})
	_, closeErr := d.PlanClose(t.Context(), Target{App: "Editor"})
	if !errors.Is(listErr, f.unseen) || !errors.Is(closeErr, f.unseen) {
		t.Errorf("got %v and %v", listErr, closeErr)
	}
	if listing, err := d.List(t.Context(), Filter{Installed: true}); err != nil || len(listing.Apps) != 2 || listing.Unseen == nil {
		t.Errorf("got %+v, %v", listing, err)
	}
	if opened, err := do(t, d.PlanOpen, "Editor"); err != nil || opened.WindowSeen || opened.Unseen == nil {
		t.Errorf("got %+v, %v", opened, err)
	}
	f.onLaunch = func() adapter.Launch { return exitedWith(errors.New("exit status 1")) }
	d.waits.crash = time.Hour
	_, err := do(t, d.PlanOpen, "Editor")
	wantKind(t, err, NotStarted)

	f.unseen = &adapter.NoDisplayError{}
	if _, err := d.PlanOpen(t.Context(), "Editor"); !isUnavailable(err) {
		t.Errorf("opening with no display gave %v", err)
	}
}

func TestCancellingEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := withEditor(window("1", "editor"))
	f.onClose = func(adapter.Window) error { cancel(); return nil }
	d := f.desktop()
	d.waits.closing = time.Hour
	step, err := d.PlanClose(ctx, Target{App: "Editor"})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := step(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

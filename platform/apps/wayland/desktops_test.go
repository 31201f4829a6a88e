//go:build wide && linux

package wayland_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/wayland"
	"deskhand/test/desktop"
)

const appID = "org.example.Notes"

func connect(t *testing.T, env func() []string) adapter.Windows {
	windows := wayland.New(env)
	t.Cleanup(windows.(adapter.Connected).Disconnect)
	return windows
}

// listed waits for a list of that many windows.
func listed(t *testing.T, d *desktop.Wayland, windows adapter.Windows, count int) (list []adapter.Window) {
	t.Helper()
	d.WaitFor(fmt.Sprint(count, " windows"), func() bool {
		var err error
		if list, err = windows.List(t.Context()); err != nil {
			t.Fatal(err)
		}
		return len(list) == count
	})
	return list
}

func TestWideAdapters(t *testing.T) {
	for _, kind := range desktop.Waylands() {
		t.Run(kind.Adapter, func(t *testing.T) {
			d := kind.Start(t)
			windows := connect(t, d.Env)
			if name := windows.Name(); name != kind.Adapter {
				t.Errorf("the adapter is %q", name)
			}
			t.Run("tells of each change", func(t *testing.T) { tellsOfEachChange(t, d, windows) })
			t.Run("serves many callers, and keeps nothing running", func(t *testing.T) { servesManyCallers(t, d, windows) })
			t.Run("recovers from a restart", func(t *testing.T) { recovers(t, d, windows) })
		})
	}
}

// tellsOfEachChange looks at the list only when the watch says so.
func tellsOfEachChange(t *testing.T, d *desktop.Wayland, windows adapter.Windows) {
	changes, err := windows.Watch(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var list []adapter.Window
	hear := func(what string, err error, holds func() bool) {
		t.Helper()
		d.WaitFor("word of "+what, func() bool {
			if err != nil {
				t.Fatal(err)
			}
			select {
			case <-changes:
				list, err = windows.List(t.Context())
				return err == nil && holds()
			default:
				return false
			}
		})
	}
	const title = `記事本 "$(x)" \ <b>`
	app := d.OpenWindows(appID, title, "second")
	hear("two windows", nil, func() bool { return len(list) == 2 && list[0].Active && list[0].Title == "second" })
	first := list[1]
	if first.Title != title || first.Active || first.PID != app.PID || first.Keys[0] != appID {
		t.Errorf("got %+v from process %d", first, app.PID)
	}
	hear("the focus", windows.Activate(t.Context(), first), func() bool { return list[0].ID == first.ID && list[0].Active })
	hear("a closed window", windows.Close(t.Context(), first), func() bool { return len(list) == 1 && list[0].Title == "second" })
	app.Stop()
	hear("the app's end", nil, func() bool { return len(list) == 0 })
}

func servesManyCallers(t *testing.T, d *desktop.Wayland, windows adapter.Windows) {
	defer d.OpenWindows(appID, "one", "two").Stop()
	listed(t, d, windows, 2)
	before := goleak.IgnoreCurrent()
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for range 5 {
				ctx, cancel := context.WithCancel(t.Context())
				_, watchErr := windows.Watch(ctx)
				list, err := windows.List(ctx)
				cancel()
				if err = errors.Join(watchErr, err); err != nil || len(list) != 2 {
					t.Errorf("got %v, %v", list, err)
				}
			}
		})
	}
	callers.Wait()
	d.WaitFor("the calls' goroutines to end", func() bool { return goleak.Find(before) == nil })
}

func recovers(t *testing.T, d *desktop.Wayland, windows adapter.Windows) {
	listed(t, d, windows, 0)
	d.OpenWindows(appID, "before")
	old := listed(t, d, windows, 1)[0]
	d.Restart()
	d.OpenWindows(appID, "after")
	fresh := listed(t, d, windows, 1)[0]
	if fresh.Title != "after" || fresh.ID == old.ID {
		t.Errorf("%+v follows %+v", fresh, old)
	}

	changes, err := windows.Watch(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	d.Compositor().Stop()
	d.WaitFor("word of the desktop's end", func() bool { return len(changes) > 0 })
	if list, err := windows.List(t.Context()); !errors.As(err, new(*platform.UnavailableError)) {
		t.Errorf("with no desktop, got %v, %v", list, err)
	}
	d.Restart()
	listed(t, d, windows, 0)
}

func TestWideAnotherDesktopTakesOver(t *testing.T) {
	d := desktop.KWin(t)
	windows := connect(t, func() []string { return d.Env() })
	listed(t, d, windows, 0)
	d.Compositor().Stop()

	// Without sway's own socket, this is any wlroots desktop.
	d = desktop.Sway(t)
	d.Setenv("SWAYSOCK", "")
	d.OpenWindows(appID, "one")
	if w := listed(t, d, windows, 1)[0]; windows.Name() != "wlroots" || w.PID != 0 || !slices.Equal(w.Keys, []string{appID}) {
		t.Errorf("%s lists %+v", windows.Name(), w)
	}
}

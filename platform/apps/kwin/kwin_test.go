//go:build wide && linux

package kwin

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"deskhand/platform/apps/adapter"
	"deskhand/test/desktop"
)

func TestWideScripts(t *testing.T) {
	d := desktop.KWin(t)
	d.OpenWindows("org.example.Notes", "same", "same")
	windows := New(d.Env)
	loader := d.Bus().Object(Service, "/Scripting")
	call := func(t *testing.T, method string, args ...any) *dbus.Call {
		t.Helper()
		result := loader.Call(scripting+method, 0, args...)
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		return result
	}
	// count reads the number of loaded scripts from the number that KWin gives the next one.
	count := func(t *testing.T) int32 {
		defer call(t, "unloadScript", "counter")
		return call(t, "loadScript", "/nonexistent", "counter").Body[0].(int32)
	}
	waitUntilClean := func(t *testing.T) {
		d.WaitFor("every script to be unloaded", func() bool { return count(t) == 0 })
		if left, _ := filepath.Glob(filepath.Join(d.Getenv("XDG_RUNTIME_DIR"), "deskhand*")); left != nil {
			t.Errorf("left behind: %v", left)
		}
	}
	listsBoth := func() bool {
		list, err := windows.List(t.Context())
		return err == nil && len(list) == 2 && list[0].Title == "same" && list[1].Title == "same"
	}
	d.WaitFor("both windows, under their own titles", listsBoth)

	t.Run("an id is data", func(t *testing.T) {
		for _, id := range []string{`"); all().forEach(w => w.closeWindow()); ("`, "'`${x}\\\n", ""} {
			if err := windows.Close(t.Context(), adapter.Window{ID: id}); err != nil || !listsBoth() {
				t.Errorf("closing %q: %v, or a window went", id, err)
			}
		}
		waitUntilClean(t)
	})

	t.Run("a failure is told", func(t *testing.T) {
		if _, err := (&kwin{env: d.Env}).ask(t.Context(), "unknown", ""); err == nil || !strings.Contains(err.Error(), "TypeError") {
			t.Errorf("got %v", err)
		}
		waitUntilClean(t)
	})

	t.Run("another script has our number", func(t *testing.T) {
		for i := range 2 {
			call(t, "loadScript", d.WriteFile("other.js", "var x;"), fmt.Sprint("other", i))
		}
		call(t, "start")
		call(t, "unloadScript", "other0")
		d.WaitFor("the first to be unloaded", func() bool { return count(t) == 1 })
		if !listsBoth() || call(t, "isScriptLoaded", "other1").Body[0] != true {
			t.Error("the list failed, or the other script was unloaded")
		}
		call(t, "unloadScript", "other1")
		waitUntilClean(t)
	})

	t.Run("a watch ends", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if _, err := windows.Watch(ctx); err != nil || count(t) != 1 {
			t.Errorf("no script watches: %v", err)
		}
		cancel()
		waitUntilClean(t)
	})

	t.Run("Deskhand crashes", func(t *testing.T) {
		s, err := newScript(t.Context(), d.Env())
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.run(t.Context(), "watch", ""); err != nil {
			t.Fatal(err)
		}
		_ = s.conn.Close() // This is all that KWin sees of a crash.
		waitUntilClean(t)
	})

	t.Run("KWin hangs", func(t *testing.T) {
		d.Compositor().Signal(syscall.SIGSTOP)
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		_, err := windows.List(ctx)
		d.Compositor().Signal(syscall.SIGCONT)
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}
		waitUntilClean(t)
	})
}

//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"
	"go.uber.org/goleak"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
	"deskhand/test/desktop"
)

type fixture struct {
	*desktop.Xorg
	x *Windows
	t *testing.T
}

func newFixture(t *testing.T, options ...desktop.Option) fixture {
	d := desktop.X11(t, append(options, desktop.WithoutNotifications)...)
	f := fixture{d, New(d.Env), t}
	t.Cleanup(f.x.Disconnect)
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) list() []adapter.Window {
	f.t.Helper()
	windows, err := f.x.List(f.t.Context())
	f.must(err)
	return windows
}

func (f fixture) waitFor(what string, is func(adapter.Window) bool) (window adapter.Window) {
	f.t.Helper()
	f.WaitFor(what, func() bool {
		return slices.ContainsFunc(f.list(), func(w adapter.Window) bool { window = w; return is(w) })
	})
	return window
}

func (f fixture) titled(title string) adapter.Window {
	f.t.Helper()
	return f.waitFor(title, func(w adapter.Window) bool { return w.Title == title })
}

func (f fixture) xterm(title string) *desktop.Process {
	return f.Start("xterm", "-T", title, "-e", "cat")
}

func (f fixture) wantUnavailable(mention string) {
	f.t.Helper()
	if _, err := f.x.List(f.t.Context()); !errors.As(err, new(*platform.UnavailableError)) || !strings.Contains(err.Error(), mention) {
		f.t.Errorf("got %v, want it unavailable for %q", err, mention)
	}
}

func TestListTellsTitlesProcessesAndTheShell(t *testing.T) {
	f := newFixture(t)
	for _, title := range []string{"plain", "café", "記事本 メモ 한글 简体", "Žluťoučký Привет Ωμέγα €", "ｶﾅ ไทย 🙂"} {
		xterm := f.xterm(title)
		// An app in a sandbox states a process ID that means another process here.
		f.Output("xprop", "-id", strings.Split(f.waitFor(title, func(w adapter.Window) bool { return w.PID == xterm.PID }).ID, "-")[0],
			"-f", "_NET_WM_PID", "32c", "-set", "_NET_WM_PID", "2")
		if w := f.list()[slices.IndexFunc(f.list(), func(w adapter.Window) bool { return !w.Shell })]; w.Title != title || w.PID != xterm.PID {
			t.Errorf("got %+v, want %q of process %d", w, title, xterm.PID)
		}
	}
	if panel := f.titled("xfce4-panel"); !panel.Shell {
		t.Errorf("the panel is %+v", panel)
	}
}

func TestListOfMoreWindowsThanOneBatch(t *testing.T) {
	f := newFixture(t, desktop.WithoutPanel)
	c, err := connect(t.Context(), f.Env())
	f.must(err)
	defer c.close()
	numbers := slices.Repeat([]uint32{uint32(c.root), 0x7fffff}, 300)
	if got := len(c.describe(numbers, owners{})); got != 300 {
		t.Errorf("described %d windows, want the 300 that exist", got)
	}
}

func TestCloseNeverKills(t *testing.T) {
	f := newFixture(t, desktop.WithoutPanel)
	f.xterm("stubborn")
	f.Output("xprop", "-id", f.WaitForWindow("stubborn").ID, "-remove", "WM_PROTOCOLS")
	if err := f.x.Close(t.Context(), f.titled("stubborn")); err == nil {
		t.Error("a window that takes no request was asked")
	}
	if _, open := f.FindWindow("stubborn"); !open {
		t.Error("the window is gone")
	}
}

func TestAStaleIDNeverReachesTheNextWindow(t *testing.T) {
	f := newFixture(t, desktop.WithoutPanel)
	f.xterm("doc")
	stale := f.titled("doc")
	number, _, _ := strings.Cut(stale.ID, "-")
	stale.ID = fmt.Sprint(number, "-", stale.PID+1)
	if err := f.x.Close(t.Context(), stale); err == nil {
		t.Error("the window of another process was asked to close")
	}
}

func TestADialogCountsAsItsParent(t *testing.T) {
	window := func(number, parent xproto.Window) *client {
		return &client{Window: adapter.Window{ID: fmt.Sprint(number)}, number: number, parent: parent}
	}
	splash := window(5, 0)
	splash.minor = true
	got := fmt.Sprint(switchable([]*client{window(3, 2), window(2, 1), window(1, 0), window(4, 99), splash, window(6, 6)}, 3))
	if want := fmt.Sprint([]adapter.Window{{ID: "1", Active: true}, {ID: "4"}, {ID: "6"}}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWatchTellsOfChangesAndLeavesNothingRunning(t *testing.T) {
	f := newFixture(t, desktop.WithoutPanel)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	xterm := f.xterm("first")
	id := f.WaitForWindow("first").ID
	before := goleak.IgnoreCurrent()
	changes, err := f.x.Watch(ctx)
	f.must(err)
	hear := func(what string, holds func([]adapter.Window) bool) {
		f.WaitFor("word of "+what, func() bool {
			select {
			case <-changes:
				return holds(f.list())
			default:
				return false
			}
		})
	}
	f.Output("xdotool", "set_window", "--name", "second", id)
	hear("a title", func(list []adapter.Window) bool { return len(list) == 1 && list[0].Title == "second" })
	xterm.Stop()
	hear("a closed window", func(list []adapter.Window) bool { return len(list) == 0 })
	stop()
	f.x.Disconnect()
	goleak.VerifyNone(t, before)
}

func TestRecovery(t *testing.T) {
	f := newFixture(t, desktop.WithoutPanel, desktop.WithoutWindowManager)
	f.wantUnavailable("no window manager")
	f.StartWindowManager()
	f.list()

	f.Server().Signal(syscall.SIGSTOP)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	for range 2 {
		if _, err := f.x.List(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a server that hangs gave %v", err)
		}
	}
	f.Server().Signal(syscall.SIGCONT)
	f.list()

	f.RestartServer()
	f.xterm("after")
	f.titled("after")
	f.StopWindowManager()
	f.wantUnavailable("no window manager")
	f.Setenv("DISPLAY", "nonsense")
	f.x.Disconnect()
	f.wantUnavailable("nonsense")
}

func TestXWaylandIsNeverPassedOffAsTheDesktop(t *testing.T) {
	// An XWayland from before its extension differs from another server only in its program's name.
	f := newFixture(t, desktop.WithoutPanel)
	f.Output("sh", "-c", `cp "$(command -v Xvfb)" Xwayland && ln -s Xwayland Xvfb`)
	t.Setenv("PATH", f.Home+":"+f.Getenv("PATH"))
	f.RestartServer()
	f.wantUnavailable("XWayland")
}

func TestTheCookieComesFromTheOwnersEnvironment(t *testing.T) {
	f := newFixture(t, desktop.WithoutPanel, desktop.WithoutWindowManager)
	file := f.WriteFile("cookies", record(0xFFFF, "", "", cookieProtocol, "0123456789abcdef"))
	f.Setenv("XAUTHORITY", file)
	f.StartWindowManager()
	f.RestartServer("-auth", file)
	f.list()
	f.x.Disconnect()
	f.Setenv("XAUTHORITY", "")
	f.wantUnavailable("refused")
}

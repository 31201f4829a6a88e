// Package wayland picks the adapter for a Wayland session by what its desktop offers, and again when that desktop restarts.
// It never falls back to X11, since XWayland knows only some of the windows.
package wayland

import (
	"context"
	"errors"
	"fmt"
	"time"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/gnome"
	"deskhand/platform/apps/kwin"
	"deskhand/platform/apps/wayland/session"
	"deskhand/platform/apps/wlroots"
)

// nameTimeout bounds the look at the desktop that Name takes when no call has come before it.
const nameTimeout = time.Second

type windows struct {
	env func() []string
	// chosen holds the adapter in use, or nil. Taking it out is the lock, so that a caller can give up waiting.
	chosen chan adapter.Windows
}

// New returns the windows of the Wayland session that env describes, and does no I/O.
func New(env func() []string) adapter.Windows {
	w := &windows{env: env, chosen: make(chan adapter.Windows, 1)}
	w.chosen <- nil
	return w
}

func (w *windows) Name() string {
	ctx, cancel := context.WithTimeout(context.Background(), nameTimeout)
	defer cancel()
	desktop, err := w.desktop(ctx, nil)
	if err != nil {
		return "Wayland"
	}
	return desktop.Name()
}

func (w *windows) List(ctx context.Context) (list []adapter.Window, err error) {
	err = w.use(ctx, func(desktop adapter.Windows) (err error) {
		list, err = desktop.List(ctx)
		return err
	})
	return list, err
}

func (w *windows) Watch(ctx context.Context) (changes <-chan struct{}, err error) {
	err = w.use(ctx, func(desktop adapter.Windows) (err error) {
		changes, err = desktop.Watch(ctx)
		return err
	})
	return changes, err
}

func (w *windows) Activate(ctx context.Context, window adapter.Window) error {
	desktop, err := w.desktop(ctx, nil)
	if err != nil {
		return err
	}
	return explain(ctx, desktop, desktop.Activate(ctx, window))
}

func (w *windows) Close(ctx context.Context, window adapter.Window) error {
	desktop, err := w.desktop(ctx, nil)
	if err != nil {
		return err
	}
	return explain(ctx, desktop, desktop.Close(ctx, window))
}

// Disconnect lets go of the desktop.
func (w *windows) Disconnect() {
	disconnect(<-w.chosen)
	w.chosen <- nil
}

// use runs a request that is safe to repeat. A failure may mean that the desktop was replaced, so it gets a second try.
func (w *windows) use(ctx context.Context, request func(adapter.Windows) error) (err error) {
	var desktop adapter.Windows
	for range 2 {
		if desktop, err = w.desktop(ctx, desktop); err != nil {
			return err
		}
		if err = request(desktop); err == nil || ctx.Err() != nil {
			break
		}
	}
	return explain(ctx, desktop, err)
}

// desktop returns the adapter in use, and chooses anew if there is none or it is the failed one.
func (w *windows) desktop(ctx context.Context, failed adapter.Windows) (desktop adapter.Windows, err error) {
	select {
	case desktop = <-w.chosen:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if desktop == nil || desktop == failed {
		disconnect(desktop)
		desktop, err = choose(ctx, w.env)
	}
	w.chosen <- desktop
	return desktop, err
}

func disconnect(desktop adapter.Windows) {
	if connected, ok := desktop.(adapter.Connected); ok {
		connected.Disconnect()
	}
}

func choose(ctx context.Context, env func() []string) (adapter.Windows, error) {
	compositor, refusal := wlroots.Connect(ctx, env())
	if refusal == nil {
		return compositor, nil
	}
	if bus, err := session.Env(env()).Bus(ctx); err == nil {
		defer bus.Close()
		switch {
		case session.Offers(ctx, bus, kwin.Service):
			return kwin.New(env), nil
		case session.Offers(ctx, bus, gnome.Service):
			return gnome.New(env), nil
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(refusal, wlroots.ErrNotOffered):
		return nil, &platform.UnavailableError{
			Reason: "This Wayland desktop does not show its windows to Deskhand: it offers no wlr-foreign-toplevel, " +
				"and neither KWin nor GNOME Shell is on the session bus.",
			Remedy: "Start Deskhand inside a session of GNOME, KDE Plasma, a wlroots desktop such as sway, or X11.",
		}
	default:
		return nil, &adapter.NoDisplayError{UnavailableError: platform.UnavailableError{
			Reason: fmt.Sprintf("The Wayland desktop cannot be reached (%v).", refusal),
			Remedy: "Try again if it is restarting, or start Deskhand inside the desktop session.",
		}}
	}
}

// explain turns the failure of a socket or a bus into what the owner can do about it.
func explain(ctx context.Context, desktop adapter.Windows, err error) error {
	if _, explained := errors.AsType[*platform.UnavailableError](err); err == nil || explained {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &platform.UnavailableError{
		Reason: fmt.Sprintf("The desktop (%s) did not take the request: %v.", desktop.Name(), err),
		Remedy: "Try again, and if that fails too, log out and in again.",
	}
}

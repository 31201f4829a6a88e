// Package x11 lists, activates and closes the windows of an X11 desktop, by the EWMH and ICCCM conventions.
package x11

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
)

// patience is how long the X server may take. Another program can hold it up by grabbing it.
const patience = 5 * time.Second

// Windows is an adapter.Windows.
type Windows struct {
	env func() []string
	// idle holds the connection, or nil. Taking it out is the lock, so that a caller can give up waiting.
	idle chan *connection
}

// New returns the windows of the display that env names, and does no I/O.
func New(env func() []string) *Windows {
	x := &Windows{env: env, idle: make(chan *connection, 1)}
	x.idle <- nil
	return x
}

// Name implements adapter.Windows.
func (*Windows) Name() string { return "X11" }

// Disconnect implements adapter.Connected.
func (x *Windows) Disconnect() {
	if c := <-x.idle; c != nil {
		c.close()
	}
	x.idle <- nil
}

// List implements adapter.Windows.
func (x *Windows) List(ctx context.Context) (windows []adapter.Window, err error) {
	err = x.use(ctx, func(c *connection) error {
		windows, err = c.list()
		return err
	})
	return windows, err
}

// Activate implements adapter.Windows.
func (x *Windows) Activate(ctx context.Context, w adapter.Window) error {
	// Window managers take a pager's word as the user's own, and guard the focus against an app's.
	const fromPager, allWorkspaces = 2, 0xFFFFFFFF
	return x.ask(ctx, w, func(c *connection, window xproto.Window) error {
		// Some window managers would otherwise pull the window off its workspace.
		workspace, current := c.get(window, netWMDesktop), c.get(c.root, netCurrentDesktop)
		if there, here := workspace.numbers(), current.numbers(); len(there) == 1 && there[0] != allWorkspaces && !slices.Equal(there, here) {
			if err := c.tellManager(c.root, netCurrentDesktop, there[0]); err != nil {
				return err
			}
		}
		return c.tellManager(window, netActiveWindow, fromPager)
	})
}

// Close implements adapter.Windows. It asks the app itself, because a window manager answers _NET_CLOSE_WINDOW
// by killing an app that takes no such request.
func (x *Windows) Close(ctx context.Context, w adapter.Window) error {
	return x.ask(ctx, w, func(c *connection, window xproto.Window) error {
		request := uint32(c.atoms[wmDeleteWindow])
		if !slices.Contains(c.get(window, wmProtocols).numbers(), request) {
			return errors.New("its window takes no request to close")
		}
		return c.send(window, xproto.EventMaskNoEvent, window, wmProtocols, request)
	})
}

// ask makes a request of a window, unless its number has since passed to another program's window.
func (x *Windows) ask(ctx context.Context, w adapter.Window, request func(*connection, xproto.Window) error) error {
	return x.use(ctx, func(c *connection) error {
		var window xproto.Window
		if _, err := fmt.Sscanf(w.ID, idFormat, &window, new(int)); err != nil || windowID(window, c.owners().pid(window)) != w.ID {
			return errors.New("its window is no longer open")
		}
		return request(c, window)
	})
}

// use lends the connection to a job. One that has broken since the last call is replaced.
func (x *Windows) use(ctx context.Context, job func(*connection) error) error {
	var c *connection
	select {
	case c = <-x.idle:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { x.idle <- c }()
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for range 2 {
		var err error
		if c == nil {
			if c, err = connect(limited, x.env()); err != nil {
				return interrupted(ctx, limited, err)
			}
		}
		c.dropEvents()
		keep := context.AfterFunc(limited, c.close)
		err = job(c)
		if keep() && !c.socket.broken.Load() {
			return err
		}
		c.close()
		if c = nil; limited.Err() != nil {
			break
		}
	}
	return interrupted(ctx, limited, errLost())
}

// interrupted returns the reason for a failure, which is err unless time ran out.
func interrupted(ctx, limited context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return &platform.UnavailableError{
			Reason: fmt.Sprintf("The X server did not answer within %v.", patience),
			Remedy: "Try again once the desktop responds.",
		}
	}
	return err
}

func errLost() error {
	return &platform.UnavailableError{Reason: "The X server closed the connection.", Remedy: "Try again once the desktop is running."}
}

// Package wlroots sees and handles windows through wlr-foreign-toplevel, which sway and the other wlroots desktops offer.
//
// The protocol names a window only within one connection. So that ids last, the connection stays open between calls.
package wlroots

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net"
	"slices"
	"strings"

	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/wayland/session"
)

// ErrNotOffered says that the compositor is of another kind.
var ErrNotOffered = errors.New("the compositor does not offer wlr-foreign-toplevel")

// Windows is one connection to a compositor. Once that has ended, every call fails.
type Windows struct {
	*connection
	swaySocket string
	// idPrefix keeps an id from an earlier connection from naming another window.
	idPrefix string

	// The connection's lock guards these.
	manager, seat uint32
	clock         uint64
	toplevels     map[string]*toplevel
	watchers      map[session.Changes]bool
}

func newWindows(c *connection, swaySocket string) *Windows {
	return &Windows{
		connection: c,
		swaySocket: swaySocket,
		idPrefix:   strings.ToLower(rand.Text()[:6]),
		toplevels:  map[string]*toplevel{},
		watchers:   map[session.Changes]bool{},
	}
}

// Connect connects to the session's compositor.
func Connect(ctx context.Context, env session.Env) (*Windows, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "unix", env.Display())
	if err != nil {
		return nil, err
	}
	w := newWindows(newConnection(socket), env.Get("SWAYSOCK"))
	err = w.roundTrip(ctx, func() { w.send(request(displayObject, displayGetRegistry).withWord(w.create(w.onRegistry))) })
	w.mu.Lock()
	if err == nil && w.manager == 0 {
		err = ErrNotOffered
	}
	w.mu.Unlock()
	if err != nil {
		w.Disconnect()
		return nil, err
	}
	return w, nil
}

func (w *Windows) onRegistry(event *message) {
	if event.opcode != registryGlobal {
		return
	}
	name, kind := event.word(), event.text()
	bind := func(handle handler) uint32 {
		const version = 1
		id := w.create(handle)
		w.send(request(event.object, registryBind).withWord(name).withText(kind).withWord(version).withWord(id))
		return id
	}
	switch {
	case kind == managerInterface && w.manager == 0:
		w.manager = bind(w.onManager)
	case kind == "wl_seat" && w.seat == 0:
		w.seat = bind(nil)
	}
}

// Name implements adapter.Windows.
func (*Windows) Name() string { return "wlroots" }

// List implements adapter.Windows.
func (w *Windows) List(ctx context.Context) ([]adapter.Window, error) {
	if err := w.roundTrip(ctx, func() {}); err != nil {
		return nil, err
	}
	w.learnPIDs(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	var list []adapter.Window
	for _, t := range slices.SortedFunc(maps.Values(w.toplevels), byUse) {
		if t.used != 0 {
			list = append(list, adapter.Window{
				ID: t.id, Title: t.title, Active: t.active, PID: t.pid, Keys: session.Keys(t.appID), AppName: t.appID,
			})
		}
	}
	return list, nil
}

// byUse puts the active window first, since those that were there before the connection come in any order.
func byUse(a, b *toplevel) int {
	switch {
	case a.active == b.active:
		return cmp.Compare(b.used, a.used)
	case a.active:
		return -1
	default:
		return 1
	}
}

// Activate implements adapter.Windows.
func (w *Windows) Activate(ctx context.Context, window adapter.Window) error {
	return w.roundTrip(ctx, func() {
		if t := w.toplevels[window.ID]; t != nil && w.seat != 0 {
			w.send(request(t.object, toplevelUnsetMinimized))
			w.send(request(t.object, toplevelActivate).withWord(w.seat))
		}
	})
}

// Close implements adapter.Windows.
func (w *Windows) Close(ctx context.Context, window adapter.Window) error {
	return w.roundTrip(ctx, func() {
		if t := w.toplevels[window.ID]; t != nil {
			w.send(request(t.object, toplevelClose))
		}
	})
}

// Watch implements adapter.Windows.
func (w *Windows) Watch(ctx context.Context) (<-chan struct{}, error) {
	if err := w.roundTrip(ctx, func() {}); err != nil {
		return nil, err
	}
	changes := session.NewChanges()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watchers[changes] = true
	go func() {
		select {
		case <-ctx.Done():
		case <-w.ended:
			changes.Signal()
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.watchers, changes)
	}()
	return changes, nil
}

// Package gnome sees and handles windows on GNOME, through a Shell extension that it carries and installs.
package gnome

import (
	"context"
	"encoding/json"

	"github.com/godbus/dbus/v5"

	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/wayland/session"
)

// Service is GNOME Shell's name on the session bus.
const Service = "org.gnome.Shell"

// extensionName is the extension's bus name and interface. A change to the interface needs a new number,
// since the Shell runs the old extension until the next login.
const extensionName = "app.deskhand.Windows1"

type windows struct{ env func() []string }

// New returns GNOME Shell's windows. It holds nothing between calls.
func New(env func() []string) adapter.Windows { return &windows{env: env} }

func (*windows) Name() string { return "GNOME Shell" }

func (w *windows) List(ctx context.Context) (list []adapter.Window, err error) {
	var answer string
	if err = w.ask(ctx, "List", nil, &answer); err == nil {
		err = json.Unmarshal([]byte(answer), &list)
	}
	return list, err
}

func (w *windows) Activate(ctx context.Context, window adapter.Window) error {
	return w.ask(ctx, "Activate", []any{window.ID})
}

func (w *windows) Close(ctx context.Context, window adapter.Window) error {
	return w.ask(ctx, "Close", []any{window.ID})
}

func (w *windows) Watch(ctx context.Context) (<-chan struct{}, error) {
	conn, err := session.Env(w.env()).Bus(ctx)
	if err != nil {
		return nil, err
	}
	changes := session.NewChanges()
	ended, err := session.Ended(ctx, conn, extensionName)
	if err == nil {
		err = conn.ExportMethodTable(map[string]any{"Changed": func() *dbus.Error { changes.Signal(); return nil }}, "/", extensionName)
	}
	if err == nil {
		err = w.call(ctx, conn, "Watch", nil)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	go func() {
		defer conn.Close()
		select {
		case <-ctx.Done():
		case <-ended:
			changes.Signal()
		}
	}()
	return changes, nil
}

func (w *windows) ask(ctx context.Context, method string, args []any, results ...any) error {
	conn, err := session.Env(w.env()).Bus(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return w.call(ctx, conn, method, args, results...)
}

func (w *windows) call(ctx context.Context, conn *dbus.Conn, method string, args []any, results ...any) error {
	err := session.Call(ctx, conn.Object(extensionName, "/"), extensionName+"."+method, args...).Store(results...)
	if err != nil && ctx.Err() == nil && !session.Offers(ctx, conn, extensionName) {
		return whyAbsent(ctx, conn, w.env())
	}
	return err
}

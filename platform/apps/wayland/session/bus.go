package session

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/godbus/dbus/v5"
)

const ownerChanged = "org.freedesktop.DBus.NameOwnerChanged"

// Bus opens a new connection to the session bus. ctx bounds only the opening, which takes under a millisecond.
func (e Env) Bus(ctx context.Context, options ...dbus.ConnOption) (*dbus.Conn, error) {
	standard := "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(e.Get("XDG_RUNTIME_DIR"), "bus"))
	conn, err := dbus.Dial(cmp.Or(e.Get("DBUS_SESSION_BUS_ADDRESS"), standard), options...)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		_ = conn.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return conn, nil
}

// Call calls a method without starting its service.
func Call(ctx context.Context, object dbus.BusObject, method string, args ...any) *dbus.Call {
	return object.CallWithContext(ctx, method, dbus.FlagNoAutoStart, args...)
}

// Offers tells whether a service runs under the name.
func Offers(ctx context.Context, conn *dbus.Conn, name string) bool {
	var owned bool
	return Call(ctx, conn.BusObject(), "org.freedesktop.DBus.NameHasOwner", name).Store(&owned) == nil && owned
}

// Ended returns a channel that is closed when the named service, or the connection, ends.
func Ended(ctx context.Context, conn *dbus.Conn, name string) (<-chan struct{}, error) {
	signals := make(chan *dbus.Signal, 4)
	conn.Signal(signals)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for signal := range signals {
			if signal.Name == ownerChanged {
				return
			}
		}
	}()
	return ended, conn.AddMatchSignalContext(ctx,
		dbus.WithMatchSender("org.freedesktop.DBus"), dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, name))
}

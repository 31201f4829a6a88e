package trayhost

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"deskhand/platform"
)

const watcher = "org.kde.StatusNotifierWatcher"

func check(ctx context.Context, env []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	bus, err := connect(ctx, env)
	if err != nil {
		return "", err
	}
	defer bus.Close()
	if !present(ctx, bus) {
		return "", &platform.UnavailableError{
			Reason: "This desktop shows no tray icons, so Deskhand opens its window instead.",
			Remedy: "On GNOME, install the AppIndicator extension; elsewhere, add a status tray to the panel.",
		}
	}
	return "a StatusNotifier tray", nil
}

func wait(ctx context.Context, env []string) error {
	bus, err := connect(ctx, env)
	if err != nil {
		return err
	}
	defer bus.Close()
	changes := make(chan *dbus.Signal, 4)
	bus.Signal(changes)
	if err := bus.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, watcher)); err != nil {
		return err
	}
	for !present(ctx, bus) {
		// The connection, and with it the channel, closes when ctx ends.
		if _, open := <-changes; !open {
			return cmp.Or(ctx.Err(), dbus.ErrClosed)
		}
	}
	return nil
}

// connect makes a connection of our own, since a stray signal on the shared one stops systray from registering again.
func connect(ctx context.Context, env []string) (*dbus.Conn, error) {
	bus, err := dbus.Connect(busAddress(env), dbus.WithContext(ctx))
	if err != nil {
		return nil, &platform.UnavailableError{
			Reason: "There is no desktop session bus to show a tray icon on.",
			Remedy: "Start Deskhand from within a desktop session.",
		}
	}
	return bus, nil
}

func present(ctx context.Context, bus *dbus.Conn) (owned bool) {
	return bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, watcher).Store(&owned) == nil && owned
}

func busAddress(env []string) string {
	if address := lookup(env, "DBUS_SESSION_BUS_ADDRESS"); address != "" {
		return address
	}
	if runtime := lookup(env, "XDG_RUNTIME_DIR"); runtime != "" {
		return "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(runtime, "bus"))
	}
	return ""
}

func lookup(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

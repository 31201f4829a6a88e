package trayhost

import (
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
	// A connection of our own, since a reply or signal on the shared one can stop systray from registering again.
	bus, err := dbus.Connect(busAddress(env), dbus.WithContext(ctx))
	if err != nil {
		return "", &platform.UnavailableError{
			Reason: "There is no desktop session bus to show a tray icon on.",
			Remedy: "Start Deskhand from within a desktop session.",
		}
	}
	defer bus.Close()
	var present bool
	if err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, watcher).Store(&present); err != nil || !present {
		return "", &platform.UnavailableError{
			Reason: "This desktop shows no tray icons, so Deskhand opens its window instead.",
			Remedy: "On GNOME, install the AppIndicator extension; elsewhere, add a status tray to the panel.",
		}
	}
	return "a StatusNotifier tray", nil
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

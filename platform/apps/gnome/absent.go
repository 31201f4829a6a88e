package gnome

import (
	"context"
	"errors"
	"fmt"

	"github.com/godbus/dbus/v5"

	"deskhand/platform"
	"deskhand/platform/apps/wayland/session"
)

const (
	setupRemedy  = "Run `deskhand setup gnome`, then log out and in again."
	enableRemedy = "Run `deskhand setup gnome` to switch it on."
	loginRemedy  = "Log out and in again."
)

// The Shell's ExtensionState.
const (
	stateDisabled     = 2
	stateError        = 3
	stateNeverEnabled = 6
)

// NeedsSetup tells whether Install is the remedy for err.
func NeedsSetup(err error) bool {
	unavailable, ok := errors.AsType[*platform.UnavailableError](err)
	return ok && (unavailable.Remedy == setupRemedy || unavailable.Remedy == enableRemedy)
}

func unavailable(reason, remedy string) error {
	return &platform.UnavailableError{Reason: reason, Remedy: remedy}
}

// allSwitchedOff is left to the owner, because that switch would start their other extensions too.
func allSwitchedOff() error {
	return unavailable("Deskhand's GNOME extension is installed, but extensions as a whole are switched off.",
		"Switch them on in the Extensions app, or run `gsettings set org.gnome.shell disable-user-extensions false`.")
}

// whyAbsent asks the Shell why the extension is not on the bus.
func whyAbsent(ctx context.Context, conn *dbus.Conn, env session.Env) error {
	const extensions = "org.gnome.Shell.Extensions"
	shell := conn.Object(Service, "/org/gnome/Shell")
	var (
		version string
		allowed bool
		info    map[string]any
	)
	for _, err := range []error{
		session.Call(ctx, shell, "org.freedesktop.DBus.Properties.Get", extensions, "ShellVersion").Store(&version),
		session.Call(ctx, shell, "org.freedesktop.DBus.Properties.Get", extensions, "UserExtensionsEnabled").Store(&allowed),
		session.Call(ctx, shell, extensions+".GetExtensionInfo", uuid()).Store(&info),
	} {
		if err != nil {
			return err
		}
	}
	files, err := extensionFor(version)
	if err != nil {
		return err
	}
	state, _ := info["state"].(float64)
	switch {
	case len(info) > 0 && locked(ctx, conn):
		return unavailable("GNOME hides its windows while the screen is locked.", "Unlock the screen.")
	case !files.installed(env):
		return unavailable("GNOME shows its windows only to a Shell extension, and Deskhand's is missing or out of date.", setupRemedy)
	case !allowed:
		return allSwitchedOff()
	case state == stateDisabled || state == stateNeverEnabled:
		return unavailable("Deskhand's GNOME extension is switched off.", enableRemedy)
	case state == stateError:
		return unavailable(fmt.Sprintf("GNOME Shell %s could not start Deskhand's extension: %q.", version, info["error"]),
			"Log out and in again, and if that does not help, update Deskhand.")
	default:
		return unavailable("Deskhand's GNOME extension is installed, but GNOME loads it only at a new login.", loginRemedy)
	}
}

// locked tells whether the lock screen is up, during which the Shell stops extensions.
func locked(ctx context.Context, conn *dbus.Conn) (active bool) {
	shield := conn.Object(Service, "/org/gnome/ScreenSaver")
	return session.Call(ctx, shield, "org.gnome.ScreenSaver.GetActive").Store(&active) == nil && active
}

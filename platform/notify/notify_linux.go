package notify

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"deskhand/platform"
)

const service = "org.freedesktop.Notifications"

func show(title, body string) error {
	var capabilities []string
	if err := query("GetCapabilities", &capabilities); err != nil {
		return err
	}
	// A title is never markup. A body is only where the service says so: another would show the escapes.
	if slices.Contains(capabilities, "body-markup") {
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	}
	return deliver(title, body)
}

func check() (string, error) {
	var name, vendor, version, spec string
	if err := query("GetServerInformation", &name, &vendor, &version, &spec); err != nil {
		return "", err
	}
	return name + " " + version, nil
}

func query(method string, results ...any) error {
	// With no PATH, godbus cannot launch a bus that nobody listens to, and beeep cannot fall back
	// to notify-send or kdialog, which would take a title such as "-u" for an option.
	if err := os.Unsetenv("PATH"); err != nil {
		return err
	}
	bus, err := dbus.SessionBus()
	if err != nil {
		return &platform.UnavailableError{
			Reason: "There is no desktop session bus to send notifications on.",
			Remedy: "Start Deskhand from within a desktop session.",
		}
	}
	if err := bus.Object(service, "/org/freedesktop/Notifications").Call(service+"."+method, 0).Store(results...); err != nil {
		return &platform.UnavailableError{
			Reason: fmt.Sprintf("This desktop has no notification service that works (%v).", err),
			Remedy: "Install and start one, such as dunst or mako.",
		}
	}
	return nil
}

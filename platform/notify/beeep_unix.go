//go:build unix

package notify

import (
	"fmt"

	"github.com/gen2brain/beeep"

	"deskhand"
	"deskhand/assets"
	"deskhand/platform"
)

// deliver runs in the child only, so beeep's global and its shared bus connection touch nothing else.
func deliver(title, body string) error {
	beeep.AppName = deskhand.App().Name
	// The small icon, since it travels as raw pixels.
	if err := beeep.Notify(title, body, assets.TrayIcon(assets.Idle)); err != nil {
		return &platform.UnavailableError{
			Reason: fmt.Sprintf("The desktop refused the notification (%v).", err),
			Remedy: "Allow notifications in the system's settings.",
		}
	}
	return nil
}

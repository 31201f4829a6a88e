// Package trayhost tells whether the desktop has a place that shows tray icons.
package trayhost

import "context"

// Check says what shows tray icons on the desktop that env belongs to. If nothing does, the error is a *platform.UnavailableError.
func Check(ctx context.Context, env []string) (detail string, err error) { return check(ctx, env) }

// Wait returns once something shows tray icons, which at login may be a while. It fails at once where nothing ever can.
func Wait(ctx context.Context, env []string) error { return wait(ctx, env) }

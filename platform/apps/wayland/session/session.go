// Package session finds the parts of the owner's desktop session, from the owner's environment alone.
package session

import (
	"cmp"
	"path/filepath"
	"slices"

	"deskhand/platform/proc"
)

// Env is the owner's environment, as NAME=value.
type Env []string

// Get returns a variable's value, or "".
func (e Env) Get(name string) string { return proc.Getenv(e, name) }

// Display returns the path of the compositor's socket.
func (e Env) Display() string {
	display := cmp.Or(e.Get("WAYLAND_DISPLAY"), "wayland-0")
	if filepath.IsAbs(display) {
		return display
	}
	return filepath.Join(e.Get("XDG_RUNTIME_DIR"), display)
}

// Changes is the channel that an adapter's Watch returns.
type Changes chan struct{}

// NewChanges returns a channel on which signals coalesce.
func NewChanges() Changes { return make(Changes, 1) }

// Signal tells of a change, and never blocks.
func (c Changes) Signal() {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Keys returns what a desktop says about a window's app as adapter.Window.Keys: without blanks and repeats.
func Keys(said ...string) []string {
	var keys []string
	for _, key := range said {
		if key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Package macos is the apps adapter for macOS, above the few calls that package appkit makes.
// It compiles everywhere, so that it can be tested anywhere.
package macos

import (
	"context"

	"deskhand/platform/apps/adapter"
)

// Workspace is the native side.
type Workspace interface {
	Running() ([]Process, error)
	// WindowList returns the windows on the screen from front to back, as a property list of what
	// CGWindowListCopyWindowInfo tells. It is nil outside a desktop session.
	WindowList() ([]byte, error)
	// Activate and Terminate only send a request, and tell whether it was sent.
	Activate(pid int) bool
	Terminate(pid int) bool
	// Open does what a click on the bundle's icon does, and returns the app's process.
	Open(ctx context.Context, bundle string, env []string) (pid int, err error)
	// Follow yields the end of a process, as adapter.Launch.Exited does.
	Follow(pid int) <-chan error
	// Languages returns the owner's languages as BCP 47 tags, the favourite first.
	Languages() []string
}

// Process is a running app. Only PID and Policy are always known.
type Process struct {
	PID                                int
	Policy                             Policy
	Active                             bool
	Name, BundleID, Bundle, Executable string
}

// Policy is an NSApplicationActivationPolicy.
type Policy int

// Where an app shows itself.
const (
	InDock Policy = iota
	InMenuBar
)

// New returns both sides of the desktop. env gives the owner's environment.
func New(workspace Workspace, env func() []string) (adapter.Windows, adapter.Catalog) {
	return &windows{workspace: workspace, env: env}, &catalog{workspace: workspace, folders: appFolders()}
}

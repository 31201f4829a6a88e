// Package adapter says what a desktop must offer for its apps to be listed, opened, activated and closed.
// An adapter only reports and asks. Matching names, waiting and checking the outcome are package apps' work.
// What a desktop cannot do is a *platform.UnavailableError.
package adapter

import "context"

// Window is a top-level window, as the desktop's task switcher shows it.
type Window struct {
	// ID stays the same while the window is open.
	ID     string
	Title  string
	Active bool
	// PID is 0 where the desktop does not tell.
	PID int
	// Keys is what the desktop says about the window's app, most telling first: an app id, a window class,
	// an executable. They are compared with Entry.Keys in any letter case.
	Keys []string
	// AppName names the app when no entry matches.
	AppName string
	// AppID groups the windows of an app that no entry matches, and is its id. Left empty, it is the first key.
	AppID string
	// Shell marks a part of the desktop itself, such as a panel, which no agent may close.
	// Unless it is WholeApp too, it is not listed and does not make its app a running one.
	Shell bool
	// WholeApp marks a stand-in for a running app, on a desktop that activates and closes apps and not windows.
	// It is not listed as a window, and a request that names the app goes to it alone.
	WholeApp bool
}

// Windows is the running side of a desktop. It is safe for concurrent use, connects on first use,
// connects again after the desktop restarts, and causes no wake-ups between calls.
type Windows interface {
	// Name tells the owner which adapter this is.
	Name() string
	// List returns the windows of all workspaces, minimised ones too, most recently used first where that is known.
	List(ctx context.Context) ([]Window, error)
	// Activate asks the desktop to show and focus the window.
	Activate(ctx context.Context, w Window) error
	// Close asks the window to close, as its close button does.
	Close(ctx context.Context, w Window) error
	// Watch signals, until ctx ends, whenever List may have changed. Signals coalesce, and none after its return is missed.
	Watch(ctx context.Context) (<-chan struct{}, error)
}

// Entry is an installed app.
type Entry struct {
	ID string
	// Name is in the owner's language.
	Name string
	// OtherNames holds the English name, and any other whole name that the app goes by.
	OtherNames []string
	// Keys tells the app's windows, as Window.Keys does, most telling first.
	Keys []string
	// Hidden marks an entry that the launcher does not show. It names its windows, but is never listed as installed or opened.
	Hidden bool
	// Hosted marks an app that runs in a window of another, as a terminal program does.
	Hosted bool
}

// Launch is an app that was started.
type Launch struct {
	// PID is 0 where the desktop starts the app for us and does not tell.
	PID int
	// Exited yields once when that process ends: nil for a clean exit. It is nil where that cannot be seen.
	Exited <-chan error
	// Includes tells whether another process belongs to this launch. It is nil where that cannot be seen.
	Includes func(pid int) bool
}

// Catalog is the installed side of a desktop. It is safe for concurrent use.
type Catalog interface {
	// Entries returns the installed apps as they are now. Callers do not change the slice, and
	// a catalog returns the same slice for as long as nothing has changed.
	Entries(ctx context.Context) ([]Entry, error)
	// Launch starts the app with no arguments, detached, and with env as its environment.
	Launch(ctx context.Context, e Entry, env []string) (Launch, error)
}

// Connected is a Windows that holds a connection between calls. A Catalog that holds something is an io.Closer.
type Connected interface {
	// Disconnect lets go of the desktop, until the next call.
	Disconnect()
}

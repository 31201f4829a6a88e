// Package contract is the one suite that the apps layer passes above every adapter, on a real desktop.
package contract

import "deskhand/platform/apps"

// Fixture is a desktop and what the suite needs on it. A part that is left out leaves out the checks that need it.
type Fixture struct {
	Desktop *apps.Desktop
	// Adapter is the name that Desktop.Check gives.
	Adapter string
	// Editor and Other are the whole names of two installed apps that are not running. Each opens one window, and closes unasked.
	Editor, Other string
	// WholeApps marks a desktop that activates and closes apps and not windows.
	WholeApps bool

	// OtherNames holds more names of Editor, such as the English one.
	OtherNames []string
	// Broken names installed apps whose program is missing or fails at once.
	Broken []string
	// Hidden names installed apps that the launcher does not show.
	Hidden []string

	// View lists the windows by a way that does not go through Deskhand.
	View func() []Window
	// OpenWindows starts a third app, not through Deskhand, with a window for each title.
	OpenWindows func(titles ...string)
	// Hide holds ways to put the window with this title out of sight, by their names: minimising, another workspace.
	Hide map[string]func(title string)
	// Modify gives Editor's focused window unsaved work. The function that it returns ends Editor for good.
	Modify func(title string) (discard func())
}

// Window is a window as Fixture.View sees it.
type Window struct {
	Title  string
	Active bool
}

package apps

import (
	"slices"

	"deskhand/platform/apps/adapter"
)

// App is an app that is installed, running or both.
type App struct {
	ID, Name        string
	Running, Active bool
	PIDs            []int
	// Windows has the most recently used first.
	Windows []adapter.Window

	// entry is nil for an app that is not installed.
	entry *adapter.Entry
	// names holds the id and every name, folded.
	names []string
	// handles is what requests can be sent to: the windows, and a stand-in for the whole app.
	handles []adapter.Window
	shell   []adapter.Window
}

func (a *App) add(w adapter.Window) {
	if w.Shell && !w.WholeApp {
		a.shell = append(a.shell, w)
		return
	}
	a.Running = true
	a.Active = a.Active || w.Active
	a.handles = append(a.handles, w)
	if !w.WholeApp {
		a.Windows = append(a.Windows, w)
	}
	if w.PID != 0 && !slices.Contains(a.PIDs, w.PID) {
		a.PIDs = append(a.PIDs, w.PID)
	}
}

// installed tells whether the desktop's launcher shows the app.
func (a *App) installed() bool { return a.entry != nil && !a.entry.Hidden }

// recipients returns where a request that names the app goes.
func (a *App) recipients() []adapter.Window {
	standIns := slices.DeleteFunc(slices.Clone(a.handles), func(w adapter.Window) bool { return !w.WholeApp })
	if len(standIns) > 0 {
		return standIns
	}
	return a.handles
}

func hasID(id string) func(adapter.Window) bool {
	return func(w adapter.Window) bool { return w.ID == id }
}

// among returns those of the windows that are in the list, as the list has them.
func among(list, windows []adapter.Window) []adapter.Window {
	return slices.DeleteFunc(slices.Clone(list), func(w adapter.Window) bool { return !slices.ContainsFunc(windows, hasID(w.ID)) })
}

//go:build linux

package desktop

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

//go:embed wayland_app.js
var appSource string

const (
	appFile      = "app.js"
	appInterface = "test.App"
	// appPrefix and its pid make an app's name on the bus.
	appPrefix = appInterface + ".p"
)

// OpenWindows starts an app that has an empty window for each title, and ends with the last of them.
// The desktop may take a moment longer to list them.
func (d *Wayland) OpenWindows(appID string, titles ...string) *Process {
	d.t.Helper()
	app := d.Start("gjs", append([]string{filepath.Join(d.Home, appFile), appID}, titles...)...)
	d.WaitForName(fmt.Sprint(appPrefix, app.PID), true)
	return app
}

// InstallApp installs an app as OpenWindows starts it, with one window that has the app's name as its title.
func (d *Wayland) InstallApp(appID, name string, extra ...string) {
	d.t.Helper()
	d.Install(Entry{ID: appID, Name: name, Exec: fmt.Sprintf("gjs %s %s %q", filepath.Join(d.Home, appFile), appID, name), Extra: extra})
}

// Windows returns the windows of those apps as the apps themselves see them, and so without an ID.
func (d *Wayland) Windows() (windows []Window) {
	d.t.Helper()
	var names []string
	d.must(d.bus.BusObject().Call("org.freedesktop.DBus.ListNames", 0).Store(&names))
	for _, name := range names {
		number, isApp := strings.CutPrefix(name, appPrefix)
		var seen []struct {
			Title  string
			Active bool
		}
		// An app may end as it is asked.
		if isApp && d.bus.Object(name, "/").Call(appInterface+".Windows", 0).Store(&seen) == nil {
			pid, _ := strconv.Atoi(number)
			for _, w := range seen {
				windows = append(windows, Window{PID: pid, Title: w.Title, Active: w.Active})
			}
		}
	}
	return windows
}

// WaitForWindow waits for a window with that very title.
func (d *Wayland) WaitForWindow(title string) (window Window) {
	d.t.Helper()
	d.WaitFor("a window titled "+strconv.Quote(title), func() bool {
		windows := d.Windows()
		i := slices.IndexFunc(windows, func(w Window) bool { return w.Title == title })
		if i >= 0 {
			window = windows[i]
		}
		return i >= 0
	})
	return window
}

// Modify gives the window unsaved work, so that it answers a request to close with a dialog.
func (d *Wayland) Modify(title string) {
	d.t.Helper()
	d.must(d.appOf(title).Call(appInterface+".Modify", 0, title).Err)
}

func (d *Wayland) minimizeItself(title string) {
	d.must(d.appOf(title).Call(appInterface+".Minimize", 0, title).Err)
}

func (d *Wayland) appOf(title string) dbus.BusObject {
	return d.bus.Object(fmt.Sprint(appPrefix, d.WaitForWindow(title).PID), "/")
}

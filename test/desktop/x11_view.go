//go:build linux

package desktop

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Window is a window as wmctrl and xdotool see it.
type Window struct {
	// ID has the form 0x0040000c, which wmctrl, xdotool and xprop accept.
	ID     string
	PID    int
	Title  string
	Active bool
}

var wmctrlLine = regexp.MustCompile(`(?m)^(0x\w+) +\S+ +(\d+) +\S+ (.*)$`)

// Windows returns every managed window, the panel too, by a way that does not go through Deskhand.
func (d *Xorg) Windows() []Window {
	// Both fail when there is nothing to tell, and wmctrl also when a window closes as it reads.
	var list []byte
	for range 3 {
		var err error
		if list, err = d.Command("wmctrl", "-lp").Output(); err == nil {
			break
		}
	}
	active, _ := d.Command("xdotool", "getactivewindow").Output()
	var windows []Window
	for _, field := range wmctrlLine.FindAllStringSubmatch(string(list), -1) {
		id, _ := strconv.ParseUint(field[1], 0, 32)
		pid, _ := strconv.Atoi(field[2])
		isActive := strconv.FormatUint(id, 10) == strings.TrimSpace(string(active))
		windows = append(windows, Window{ID: field[1], PID: pid, Title: field[3], Active: isActive})
	}
	return windows
}

// FindWindow returns the first window whose title holds the text.
func (d *Xorg) FindWindow(text string) (Window, bool) {
	windows := d.Windows()
	if i := slices.IndexFunc(windows, func(w Window) bool { return strings.Contains(w.Title, text) }); i >= 0 {
		return windows[i], true
	}
	return Window{}, false
}

// WaitForWindow waits for a window whose title holds the text.
func (d *Xorg) WaitForWindow(text string) Window {
	d.t.Helper()
	var window Window
	d.WaitFor("a window titled "+strconv.Quote(text), func() (found bool) {
		window, found = d.FindWindow(text)
		return found
	})
	return window
}

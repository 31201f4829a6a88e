package x11

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
)

// idFormat joins a window's number and its process. The server hands the number of a closed window
// to the very next program, so the number alone would let a stale id close the wrong window.
const idFormat = "0x%x-%d"

func windowID(window xproto.Window, pid int) string { return fmt.Sprintf(idFormat, window, pid) }

// client is a window that the window manager manages.
type client struct {
	adapter.Window
	number, parent xproto.Window
	hidden         bool
	// minor marks what a task switcher leaves out, such as a splash screen.
	minor bool
}

func (c *connection) list() ([]adapter.Window, error) {
	var manager, managed, stacking, active property
	var waitForOwners func() owners
	c.socket.batch(func() {
		manager, active = c.get(c.root, netSupportingWMCheck), c.get(c.root, netActiveWindow)
		managed, stacking = c.get(c.root, netClientList), c.get(c.root, netClientListStacking)
		waitForOwners = c.askOwners()
	})
	// A window manager that has crashed leaves its properties on the root, but its own window is gone.
	check, numbers := manager.window(), managed.numbers()
	if check == xproto.WindowNone || c.get(check, netSupportingWMCheck).window() != check {
		return nil, &platform.UnavailableError{
			Reason: "This X display has no window manager that lists its windows (EWMH).",
			Remedy: "Start one, such as your desktop's own or openbox.",
		}
	}
	height := map[uint32]int{}
	for i, number := range stacking.numbers() {
		height[number] = i
	}
	slices.SortStableFunc(numbers, func(a, b uint32) int { return cmp.Compare(height[b], height[a]) })
	return switchable(c.describe(numbers, waitForOwners()), active.window()), nil
}

// switchable keeps the windows that a task switcher shows, and the shell's. A dialog counts as its parent.
func switchable(clients []*client, active xproto.Window) []adapter.Window {
	byNumber := map[xproto.Window]*client{}
	for _, w := range clients {
		byNumber[w.number] = w
	}
	parentOf := func(w *client) *client {
		if parent := byNumber[w.parent]; parent != nil && parent != w && !parent.Shell && !parent.minor {
			return parent
		}
		return nil
	}
	// The test of Active ends a ring of windows that name each other as parent.
	for w := byNumber[active]; w != nil && !w.hidden && !w.Active; w = parentOf(w) {
		w.Active = true
	}
	windows := make([]adapter.Window, 0, len(clients))
	for _, w := range clients {
		if w.Shell || !w.minor && parentOf(w) == nil {
			windows = append(windows, w.Window)
		}
	}
	return windows
}

// describe reads the windows' properties in one round trip for each hundred, and leaves out those that have gone.
func (c *connection) describe(numbers []uint32, owners owners) []*client {
	clients := make([]*client, 0, len(numbers))
	for chunk := range slices.Chunk(numbers, 100) {
		answers := make([]func() *client, len(chunk))
		c.socket.batch(func() {
			for i, number := range chunk {
				answers[i] = c.askAbout(xproto.Window(number), owners.pid(xproto.Window(number)))
			}
		})
		for _, answer := range answers {
			if w := answer(); w != nil {
				clients = append(clients, w)
			}
		}
	}
	return clients
}

// askAbout returns a function that waits for the answer, which is nil for a window that is gone.
func (c *connection) askAbout(number xproto.Window, pid int) func() *client {
	title, oldTitle := c.get(number, netWMName), c.get(number, wmName)
	class, gtkID, kdeID := c.get(number, wmClass), c.get(number, gtkApplicationID), c.get(number, kdeDesktopFile)
	kind, state := c.get(number, netWMWindowType), c.get(number, netWMState)
	parent := c.get(number, wmTransientFor)
	return func() *client {
		// This was asked last, so a window that answers it was there for all the rest.
		reply, err := parent.cookie.Reply()
		if err != nil {
			return nil
		}
		instance, className, _ := strings.Cut(strings.TrimRight(class.text(), "\x00"), "\x00")
		_, desktopFile := path.Split(strings.TrimSuffix(kdeID.text(), ".desktop"))
		kinds, states, name := kind.numbers(), state.numbers(), cmp.Or(className, instance)
		w := &client{
			Window: adapter.Window{
				ID:      windowID(number, pid),
				Title:   title.text(),
				PID:     pid,
				Keys:    slices.DeleteFunc([]string{desktopFile, instance, className, gtkID.text()}, func(key string) bool { return key == "" }),
				AppName: name,
				AppID:   strings.ToLower(name),
				Shell:   c.hasAny(kinds, typeDock, typeDesktop),
			},
			number: number,
			parent: firstWindow(numbersOf(reply)),
			hidden: c.hasAny(states, stateHidden),
			minor:  c.hasAny(states, stateSkipTaskbar) || c.hasAny(kinds, typeSplash, typeMenu, typeToolbar, typeNotification),
		}
		if w.Title == "" {
			w.Title = oldTitle.text()
		}
		return w
	}
}

package apps

import (
	"maps"
	"slices"
	"sync"

	"deskhand/platform/apps/adapter"
)

// claims remembers which entry we launched to get a window whose keys do not lead back to that entry.
type claims struct {
	mu      sync.Mutex
	entries map[claim]string
}

// claim is one window of a process, or else its windows of one app id. A process ID alone could be used again.
type claim struct {
	pid           int
	window, appID string
}

func onWindow(w adapter.Window) claim  { return claim{pid: w.PID, window: w.ID} }
func onProcess(w adapter.Window) claim { return claim{pid: w.PID, appID: ownID(w)} }

// add records a claim, and forgets those on processes that have none of the open windows.
func (c *claims) add(claimed claim, entryID string, open []adapter.Window) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[claim]string{}
	}
	maps.DeleteFunc(c.entries, func(old claim, _ string) bool {
		return !slices.ContainsFunc(open, func(w adapter.Window) bool { return w.PID == old.pid })
	})
	c.entries[claimed] = entryID
}

// entryID returns the entry that has a claim on the window, or nothing.
func (c *claims) entryID(w adapter.Window) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if id, ok := c.entries[onWindow(w)]; ok {
		return id
	}
	return c.entries[onProcess(w)]
}

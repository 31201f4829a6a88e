//go:build linux

package entries

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// changes tells whether any of the paths that a scan read has changed since. The kernel queues inotify events
// and we read the queue only when asked, so nothing wakes up, and no change is seen late.
type changes struct {
	inotify int
	// blind is set once the kernel refuses a watch. Every call then scans anew.
	blind bool
	// folders has nil for a path that leads nowhere. A watch cannot tell that a path now leads elsewhere, as after a Nix upgrade.
	folders map[string]os.FileInfo
}

func newChanges() *changes {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	return &changes{inotify: fd, blind: err != nil, folders: map[string]os.FileInfo{}}
}

// watchFolder must come before the folder is read. It returns nil for one that is missing.
func (c *changes) watchFolder(path string) os.FileInfo {
	info, watched := c.folders[path]
	if !watched {
		info, _ = os.Stat(path)
		c.folders[path] = info
		c.watch(path)
	}
	return info
}

func (c *changes) watch(path string) {
	const events = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	switch _, err := unix.InotifyAddWatch(c.inotify, path, events); {
	case errors.Is(err, unix.ENOENT):
		c.folders[path] = nil
	case errors.Is(err, unix.ENOSPC), errors.Is(err, unix.ENOMEM):
		c.blind = true
	}
}

func (c *changes) happened() bool {
	if queued, err := unix.IoctlGetInt(c.inotify, unix.TIOCINQ); c.blind || err != nil || queued > 0 {
		return true
	}
	for path, then := range c.folders {
		if now, _ := os.Stat(path); (now != nil || then != nil) && !os.SameFile(now, then) {
			return true
		}
	}
	return false
}

// close does not wait, since the kernel takes milliseconds to take down watches.
func (c *changes) close() {
	go unix.Close(c.inotify)
}

package host

import (
	"os"

	"github.com/fsnotify/fsnotify"

	"deskhand/core/api"
)

// watchForUpgrade asks the owner for a restart once this program's file has been replaced. Until then all goes on as before.
func (h *Host) watchForUpgrade() {
	path, err := os.Executable()
	if err != nil {
		return
	}
	running, err := os.Stat(path)
	if err != nil {
		return
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		h.log.Info("an upgrade will not be noticed", "error", err)
		return
	}
	// Closing waits for the kernel, and nothing need wait for that.
	h.undo = append(h.undo, func() { go watcher.Close() }) //nolint:errcheck // The process is about to end.
	if err := watcher.Add(path); err != nil {
		h.log.Info("an upgrade will not be noticed", "error", err)
		return
	}
	go func() {
		for range watcher.Events {
			if now, err := os.Stat(path); err != nil || !os.SameFile(running, now) {
				const message = "Deskhand was upgraded or removed. This one goes on working: quit it and start it again when no job is running."
				h.feed.Notice(api.Upgraded, message)
				h.Notify("Restart Deskhand", message)
				return
			}
		}
	}()
}

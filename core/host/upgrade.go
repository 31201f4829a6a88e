package host

import (
	"io/fs"
	"os"

	"github.com/fsnotify/fsnotify"

	"deskhand/core/api"
)

// watchForUpgrade asks the owner for a restart once this program's file has been replaced. Until then all goes on as before.
func (h *Host) watchForUpgrade() {
	stop, err := onReplaced(func() {
		const message = "Deskhand was upgraded or removed. This one goes on working: quit it and start it again when no job is running."
		h.log.Info("the program's file was replaced or removed")
		h.feed.Notice(api.Upgraded, message)
		h.Notify("Restart Deskhand", message)
	})
	if err != nil {
		h.log.Info("an upgrade will not be noticed", "error", err)
		return
	}
	h.undo = append(h.undo, stop)
}

func onReplaced(tell func()) (stop func(), err error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	running, err := identify(path)
	if err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	// Closing waits for the kernel, and nothing need wait for that.
	stop = func() { go watcher.Close() }
	if err := watcher.Add(path); err != nil {
		stop()
		return nil, err
	}
	go func() {
		for open := true; open; {
			if now, err := os.Stat(path); err != nil || !os.SameFile(running, now) {
				tell()
				return
			}
			select {
			case _, open = <-watcher.Events:
			case _, open = <-watcher.Errors:
			}
		}
	}()
	return stop, nil
}

// identify opens the file, since on Windows the result of os.Stat stands for whichever file has the name when it is compared.
func identify(path string) (fs.FileInfo, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

package resident

import (
	"os"
	"sync"

	"deskhand/core/home"
	"deskhand/gui/screen"
)

// windows keeps the window processes that this one started, so that they close when it quits.
type windows struct {
	dir home.Dir

	mu      sync.Mutex
	running map[*os.Process]bool
	closed  bool
}

// open returns once the window is up, with a channel that is closed when its process has ended.
func (w *windows) open(name screen.Name, args ...string) (<-chan struct{}, error) {
	cmd, err := screen.Open(w.dir, name, args...)
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		_ = cmd.Process.Kill()
	} else if w.running == nil {
		w.running = map[*os.Process]bool{cmd.Process: true}
	} else {
		w.running[cmd.Process] = true
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait() // A window's crash is no concern of the engine's.
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.running, cmd.Process)
	}()
	return ended, nil
}

// close needs no politeness, since a window holds nothing unsaved.
func (w *windows) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	for process := range w.running {
		_ = process.Kill()
	}
}

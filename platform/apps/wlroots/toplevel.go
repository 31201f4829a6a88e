package wlroots

import (
	"fmt"
)

// The parts of wlr-foreign-toplevel-management-unstable-v1.xml that are used. Version 1 has them all.
const (
	managerInterface = "zwlr_foreign_toplevel_manager_v1"

	managerToplevel = 0
	managerFinished = 1

	toplevelTitle  = 0
	toplevelAppID  = 1
	toplevelState  = 4
	toplevelDone   = 5
	toplevelClosed = 6

	toplevelUnsetMinimized = 3
	toplevelActivate       = 4
	toplevelClose          = 5
	toplevelDestroy        = 7

	stateActivated = 2
)

// look is all that the protocol tells of a window.
type look struct {
	appID, title string
	active       bool
}

type toplevel struct {
	look
	id     string
	object uint32
	pid    int
	// pending gathers the events that the next "done" makes true together.
	pending look
	// used is the clock's reading when the window appeared or last became active, and 0 before its first "done".
	used uint64
}

func (w *Windows) onManager(event *message) {
	switch event.opcode {
	case managerToplevel:
		w.clock++
		t := &toplevel{id: fmt.Sprintf("%s-%d", w.idPrefix, w.clock), object: event.word()}
		w.toplevels[t.id] = t
		w.handlers[t.object] = func(event *message) { w.onToplevel(t, event) }
	case managerFinished:
		w.fail(ErrNotOffered)
	}
}

func (w *Windows) onToplevel(t *toplevel, event *message) {
	switch event.opcode {
	case toplevelTitle:
		t.pending.title = event.text()
	case toplevelAppID:
		t.pending.appID = event.text()
	case toplevelState:
		t.pending.active = false
		for states := (message{args: event.array()}); len(states.args) >= wordSize; {
			if states.word() == stateActivated {
				t.pending.active = true
			}
		}
	case toplevelDone:
		if t.used == 0 || t.pending.active && !t.active {
			w.clock++
			t.used = w.clock
		}
		t.look = t.pending
		w.changed()
	case toplevelClosed:
		delete(w.toplevels, t.id)
		delete(w.handlers, t.object)
		w.send(request(t.object, toplevelDestroy))
		w.changed()
	}
}

func (w *Windows) changed() {
	for watcher := range w.watchers {
		watcher.Signal()
	}
}

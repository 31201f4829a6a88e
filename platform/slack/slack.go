// Package slack lets Linux fire this process's timers a little late.
//
// While any goroutine works or waits in a system call, Go's monitor thread asks to be woken every 20 µs. That is a
// dozen wake-ups for one short command, each of which takes a processor from the work. Timer slack merges them.
package slack

import (
	"os/exec"
	"time"
)

// Widen lets the timers of every thread be that late. A child would inherit it, so one is then started by Start, or after Restore.
func Widen(late time.Duration) { widen(late) }

// Restore gives the calling thread, which must be locked, the slack that the process began with.
func Restore() { restore() }

// Start starts cmd with the slack that this process began with.
func Start(cmd *exec.Cmd) error { return start(cmd) }

package slack

import (
	"os/exec"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"kernel.org/pub/linux/libs/security/libcap/psx"
)

// original is the slack in nanoseconds. It is first asked for before any has been changed.
var original = sync.OnceValue(func() uintptr {
	slack, _ := unix.PrctlRetInt(unix.PR_GET_TIMERSLACK, 0, 0, 0, 0)
	return uintptr(slack)
})

// Only the thread itself may set its slack, and the monitor thread runs no goroutine. A refusal costs nothing but speed.
func widen(late time.Duration) {
	_, _, _ = psx.Syscall3(unix.SYS_PRCTL, unix.PR_SET_TIMERSLACK, max(original(), uintptr(late)), 0)
}

func restore() { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, original(), 0, 0, 0) }

func start(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	restore()
	return cmd.Start()
}

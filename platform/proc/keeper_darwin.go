package proc

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// becomeKeeper unblocks all signals on this thread. Go wraps no call that does so on macOS.
func becomeKeeper() error {
	const setMask = 3 // SIG_SETMASK
	var none uint32
	_, _, _ = syscall.RawSyscall(syscall.SYS___PTHREAD_SIGMASK, setMask, uintptr(unsafe.Pointer(&none)), 0)
	return nil
}

// A tree is a keeper's descendants. macOS gives orphans to launchd, so a process that leaves the session and
// loses its parent before the family is next looked for cannot be found.
type tree struct{ *family }

func (t *tree) awaitCommand(command int) (status unix.WaitStatus, left int) {
	_, _ = uninterrupted(func() (int, error) { return unix.Wait4(command, &status, 0, nil) })
	return status, len(t.alive())
}

func (t *tree) awaitEmpty() {
	for members := t.alive(); len(members) > 0; members = t.alive() {
		if err := awaitExit(members[0].pid); err != nil {
			time.Sleep(10 * time.Millisecond) // It is on its way out, but still in the table.
		}
	}
}

func awaitExit(pid int) error {
	queue, err := unix.Kqueue()
	if err != nil {
		return err
	}
	defer descriptor(queue).close()
	exit := []unix.Kevent_t{{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}}
	if _, err := unix.Kevent(queue, exit, nil, nil); err != nil {
		return err
	}
	_, err = unix.Kevent(queue, nil, exit, nil)
	return err
}

func (t *tree) kill() { t.signal(unix.SIGKILL) }

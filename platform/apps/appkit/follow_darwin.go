package appkit

import (
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

// Follow implements macos.Workspace. An app is launchd's child and not ours, so only a kqueue can tell its end.
func (Workspace) Follow(pid int) <-chan error {
	exited := make(chan error, 1)
	go func() {
		switch status, err := await(pid); {
		case errors.Is(err, unix.ESRCH):
			exited <- errors.New("its process was gone at once")
		case err != nil:
			// Its end cannot be seen, and so nothing is said about it.
		case status.Signaled():
			exited <- fmt.Errorf("signal: %v", status.Signal())
		case status.ExitStatus() != 0:
			exited <- fmt.Errorf("exit status %d", status.ExitStatus())
		default:
			exited <- nil
		}
	}()
	return exited
}

func await(pid int) (syscall.WaitStatus, error) {
	queue, err := unix.Kqueue() // No child inherits a kqueue.
	if err != nil {
		return 0, err
	}
	defer unix.Close(queue)
	events := []unix.Kevent_t{{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT | unix.NOTE_EXITSTATUS}}
	if _, err := unix.Kevent(queue, events, nil, nil); err != nil {
		return 0, err
	}
	for {
		if _, err := unix.Kevent(queue, nil, events, nil); !errors.Is(err, unix.EINTR) {
			return syscall.WaitStatus(events[0].Data), err
		}
	}
}

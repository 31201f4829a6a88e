package proc

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"deskhand/platform/slack"
)

func becomeKeeper() error {
	// The name would be "exe". It lacks the app's own, so that killing the app by name leaves us to clean up.
	_ = os.WriteFile("/proc/self/comm", []byte("command-keeper"), 0)
	// Go leaves the C library's signals as it found them, and posix_spawn leaves them ignored.
	for number := unix.Signal(32); number <= 34; number++ {
		const ignored = 1
		if sigaction(number, nil)[0] == ignored {
			sigaction(number, new(signalAction))
		}
	}
	// Children are waited for, so running Go's handler at each exit would only delay the report.
	sigaction(unix.SIGCHLD, new(signalAction))
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &unix.Sigset_t{}, nil); err != nil {
		return err
	}
	slack.Widen(4 * time.Millisecond)
	slack.Restore() // This thread forks the commands.
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// signalAction is a struct sigaction, which begins with the handler. Its zero value is the default action.
type signalAction [4]uint64

// sigaction returns the signal's action, and replaces it unless next is nil.
func sigaction(number unix.Signal, next *signalAction) (old signalAction) {
	const setSize = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(number), uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(&old)), setSize, 0, 0)
	return old
}

// A tree is a keeper's descendants. Every orphan among them becomes its child, so it is empty when it has none.
type tree struct {
	*family
	// reaping is held to reap a child. Until then the child's id and its group's cannot pass to a stranger.
	reaping sync.Mutex
}

// awaitCommand reaps children until the command is among them.
func (t *tree) awaitCommand(command int) (status unix.WaitStatus, left int) {
	for ended := false; ; {
		empty := t.reap(func(pid int, s unix.WaitStatus) {
			if pid == command && !ended {
				status, ended = s, true
			}
		})
		if empty {
			return status, 0
		}
		if ended {
			return status, max(1, len(t.alive()))
		}
	}
}

func (t *tree) awaitEmpty() {
	for empty := false; !empty; {
		empty = t.reap(func(int, unix.WaitStatus) {})
	}
}

// reap waits for a child to end, reaps all that have, and reports whether none is left.
func (t *tree) reap(reaped func(pid int, status unix.WaitStatus)) (empty bool) {
	_ = unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT|unix.WALL, nil)
	t.reaping.Lock()
	defer t.reaping.Unlock()
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, unix.WNOHANG|unix.WALL, nil)
		if pid <= 0 {
			return err != nil
		}
		reaped(pid, status)
	}
}

// kill makes one pass over the tree. Reading the whole process table is too slow to catch a chain that keeps
// forking and exiting, so our own children go first: each link of such a chain becomes one.
func (t *tree) kill() {
	t.reaping.Lock()
	killed := map[int]bool{}
	for again, passes := true, 0; again && passes < 100; passes++ {
		again = false
		for _, pid := range children() {
			if !killed[pid] {
				killed[pid], again = true, true
				_ = unix.Kill(pid, unix.SIGKILL)
				if group, err := unix.Getpgid(pid); err == nil {
					_ = unix.Kill(t.target(pid, group), unix.SIGKILL)
				}
			}
		}
	}
	t.reaping.Unlock()
	t.signal(unix.SIGKILL)
}

// children lists those of the main thread, which forks the commands and is the first in line for orphans.
func children() []int {
	list, _ := os.ReadFile("/proc/self/task/" + strconv.Itoa(os.Getpid()) + "/children")
	return numbers(strings.Fields(string(list)))
}

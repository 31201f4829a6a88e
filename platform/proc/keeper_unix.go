//go:build unix

package proc

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// The keeper's ends of the link. Its standard streams are the null device.
const (
	keeperSocket   descriptor = 3
	keeperLifeline descriptor = 4
)

// A keeper serves commands on one thread, which blocks in the kernel between steps and hands nothing over.
// A second thread sleeps on the lifeline.
type keeper struct {
	tree *tree

	mu sync.Mutex
	// dismissed says that the lifeline has spoken or closed, so no further command may start.
	dismissed bool
	// running says that the command itself has not ended yet.
	running bool
	// outputs are the reading ends of the command's pipes.
	outputs []int
}

func keep([]string) int {
	runtime.LockOSThread() // A child inherits the signal mask of the thread that forks it.
	closeInherited()
	// A command may signal its parent. Catching, unlike ignoring, is not inherited, and undoes an inherited ignoring.
	signal.Notify(make(chan os.Signal, 1), unix.SIGTERM, unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGABRT,
		unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU, unix.SIGCONT)
	if err := becomeKeeper(); err != nil {
		return 1
	}
	k := &keeper{tree: &tree{family: newFamily(os.Getpid())}}
	go k.obey()

	requests := bufio.NewReader(keeperSocket)
	for req := new(request); ; {
		// The pipes are made while nobody waits. They serve one command: it may hand them to some other process.
		var s streams
		err := s.open()
		keeperSocket.await()
		if req.readNext(requests) != nil || !k.serve(req, &s, err) {
			return 0
		}
		s.close()
	}
}

// serve sees a command through, and reports whether the keeper can take another.
func (k *keeper) serve(req *request, s *streams, err error) bool {
	var pid int
	if err == nil {
		pid, err = k.spawn(req, s)
	}
	if err != nil {
		errno := unix.EINVAL
		errors.As(err, &errno)
		keeperSocket.send(report{kind: refused, value: uint32(errno)})
		return true
	}
	keeperSocket.send(report{kind: started, value: uint32(pid)}, s.engine...)
	s.closeInput()

	status, left := k.tree.awaitCommand(pid)
	k.mu.Lock()
	k.running = false
	if left == 0 {
		k.outputs = nil
	}
	k.mu.Unlock()
	keeperSocket.send(report{kind: exited, value: uint32(status), left: uint32(left)})
	if left == 0 {
		return true
	}
	k.tree.awaitEmpty()
	keeperSocket.send(report{kind: emptied})
	return false
}

func (k *keeper) spawn(req *request, s *streams) (int, error) {
	input := 0
	if req.stdin {
		if err := s.add(true); err != nil {
			return 0, err
		}
		input = s.child[2]
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.dismissed {
		return 0, unix.ECANCELED
	}
	// The command gets a group of its own in our session. Since it leads no session, it can take no terminal.
	pid, err := syscall.ForkExec(req.path, req.argv, &syscall.ProcAttr{
		Dir:   req.dir,
		Env:   req.env,
		Files: []uintptr{uintptr(input), uintptr(s.child[0]), uintptr(s.child[1])},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	})
	if err == nil {
		k.running, k.outputs = true, s.engine[:2]
	}
	return pid, err
}

// obey ends the tree on each order. When the engine is gone it ends a command that still runs, and takes over
// the reading of the pipes, so that leftovers neither block nor break on them.
func (k *keeper) obey() {
	for {
		_, err := keeperLifeline.Read(make([]byte, 1))
		engineGone := err != nil

		k.mu.Lock()
		k.dismissed = true
		running, outputs := k.running, k.outputs
		k.mu.Unlock()
		if engineGone {
			for _, fd := range outputs {
				go func() { _, _ = io.Copy(io.Discard, os.NewFile(uintptr(fd), "output")) }()
			}
		}
		if running || !engineGone {
			// The serving thread exits the process as soon as the tree is gone.
			k.tree.end(func() bool { return false }, k.tree.kill)
		}
		if engineGone {
			return
		}
	}
}

// closeInherited closes the descriptors that whoever started Deskhand left open. Go's own are close-on-exec.
func closeInherited() {
	unix.CloseOnExec(int(keeperSocket))
	unix.CloseOnExec(int(keeperLifeline))
	for _, fd := range numbersIn(descriptorFolder) {
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > 2 && err == nil && flags&unix.FD_CLOEXEC == 0 {
			descriptor(fd).close()
		}
	}
}

// numbersIn returns the names in a folder that are numbers.
func numbersIn(folder string) []int {
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	return numbers(names)
}

func numbers(words []string) []int {
	var found []int
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil {
			found = append(found, n)
		}
	}
	return found
}

// streams are the pipes of one command: output, error output and, if asked for, input. The keeper holds both
// ends of the first two until it has reported the exit, so that their closing does not wake the engine early.
type streams struct{ engine, child []int }

func (s *streams) open() error { return errors.Join(s.add(false), s.add(false)) }

func (s *streams) add(input bool) error {
	ends, err := newPipe()
	if err != nil {
		return err
	}
	engine, child := ends[0], ends[1]
	if input {
		engine, child = child, engine
	}
	s.engine, s.child = append(s.engine, engine), append(s.child, child)
	_, err = unix.FcntlInt(uintptr(engine), unix.F_SETFL, unix.O_NONBLOCK)
	return err
}

func (s *streams) closeInput() {
	closeAll(s.engine[2:])
	closeAll(s.child[2:])
	s.engine, s.child = s.engine[:2], s.child[:2]
}

func (s *streams) close() {
	closeAll(s.engine)
	closeAll(s.child)
}

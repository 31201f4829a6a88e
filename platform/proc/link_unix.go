//go:build unix

package proc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"deskhand/platform/self"
	"deskhand/platform/slack"
)

// A link is the engine's hold on one keeper.
type link struct {
	pid int
	// socket carries requests one way, and reports and pipes the other.
	socket descriptor
	// lifeline carries the order to stop. By closing, it tells the keeper that the engine is gone.
	lifeline descriptor
	// env is the environment that the keeper remembers.
	env     []string
	buffers *[2][readSize]byte

	wasStopped atomic.Bool
	// reaped is closed when the keeper has exited and stranded is set.
	reaped   chan struct{}
	stranded []Member
}

func newLink() (*link, error) {
	socket, theirSocket, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirSocket.Close()
	lifeline, theirLifeline, err := socketPair()
	if err != nil {
		socket.close()
		return nil, err
	}
	defer theirLifeline.Close()

	cmd := self.Command(modeName)
	cmd.Dir = "/"
	cmd.ExtraFiles = []*os.File{theirSocket, theirLifeline}
	// A command can read its parent's environment, so the keeper gets only what it may need in order to load.
	// It has two threads that block in the kernel; with fewer than two processors the runtime would keep waking.
	cmd.Env = append(only(os.Environ(), "HOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "GOCOVERDIR"), "GOMAXPROCS=2")
	if err := slack.Start(cmd); err != nil {
		socket.close()
		lifeline.close()
		return nil, err
	}
	l := &link{pid: cmd.Process.Pid, socket: socket, lifeline: lifeline, buffers: new([2][readSize]byte), reaped: make(chan struct{})}
	_ = cmd.Process.Release()
	go l.supervise()
	return l, nil
}

// supervise reaps the keeper, and stands in for it if it is stopped or killed.
func (l *link) supervise() {
	defer close(l.reaped)
	for {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(l.pid, &status, syscall.WUNTRACED, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err == nil && !status.Exited() && !status.Signaled():
			// Whatever stopped the keeper could do so again before it had ended anything.
			l.wasStopped.Store(true)
			newFamily(l.pid).signal(unix.SIGKILL)
			_ = unix.Kill(l.pid, unix.SIGCONT)
		case err == nil && status.ExitStatus() == 0:
			return
		default:
			l.stranded = endOrphans(l.pid)
			return
		}
	}
}

// start sends a request and waits for the answer.
func (l *link) start(req request, stdout, stderr io.Writer) (report, *pipes, error) {
	if l.disturbed() {
		return report{}, nil, errUnheard
	}
	if _, err := l.socket.Write(req.encode()); err != nil {
		return report{}, nil, errUnheard
	}
	l.socket.await()
	answer, fds, err := l.socket.receive()
	switch {
	case errors.Is(err, unix.ECONNRESET): // The socket was closed with the request still in it.
		return report{}, nil, errUnheard
	case err != nil:
		return report{}, nil, errLost
	case answer.kind == refused:
		return answer, nil, nil
	case len(fds) < 2 || req.stdin && len(fds) < 3:
		closeAll(fds)
		return report{}, nil, fmt.Errorf("the command was ended as it began, because its output could not be read: %w", unix.EMFILE)
	}
	return answer, newPipes(fds, stdout, stderr, l.buffers), nil
}

func (l *link) receive() (report, error) {
	l.socket.park()
	r, _, err := l.socket.receive()
	return r, err
}

// receiveWithin is next for a report that comes within limit, on this goroutine alone.
func (l *link) receiveWithin(limit time.Duration, p *pipes) (report, error) {
	if !p.copyUntilReadable(l.socket, limit) {
		return report{}, errNotYet
	}
	defer p.flush()
	r, _, err := l.socket.receive()
	return r, err
}

func (l *link) orderStop() { _, _ = l.lifeline.Write([]byte{0}) }

// disturbed reports whether the keeper was ever stopped by a signal.
func (l *link) disturbed() bool { return l.wasStopped.Load() }

func (l *link) members() []Member { return asMembers(newFamily(l.pid).alive()) }

// close lets the keeper go.
func (l *link) close() {
	l.socket.close()
	l.lifeline.close()
}

// abandon gives up a keeper that has failed. It returns those of its tree that could not be ended.
func (l *link) abandon() []Member {
	_ = unix.Shutdown(int(l.socket), unix.SHUT_RDWR)
	l.orderStop()
	<-l.reaped
	return l.stranded
}

func exitOf(r report) Exit {
	status := syscall.WaitStatus(r.value)
	exit := Exit{Code: status.ExitStatus(), Left: int(r.left)}
	if status.Signaled() {
		if exit.Signal = unix.SignalName(status.Signal()); exit.Signal == "" {
			exit.Signal = fmt.Sprintf("SIG%d", status.Signal())
		}
	}
	return exit
}

// explain adds the likely cause to an error whose own words mislead.
func explain(err *fs.PathError) error {
	switch {
	case errors.Is(err, unix.E2BIG):
		return errTooLong("together with the environment they pass this system's limit")
	case errors.Is(err, unix.ENOEXEC):
		return fmt.Errorf("%w. It is built for another system, or is a script that does not begin with #!: run its interpreter, with the file in args", err)
	case errors.Is(err, unix.ENOENT) && isProgram(err.Path):
		return fmt.Errorf("%w. The file exists, but the interpreter or loader that it names does not: check its #! line, also for a Windows line end", err)
	}
	return err
}

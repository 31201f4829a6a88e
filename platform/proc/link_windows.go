package proc

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"

	"deskhand/platform/self"
)

// A link is the engine's hold on one keeper. The keeper's three standard streams are its pipes.
type link struct {
	process *os.Process
	// requests and reports carry those. The lifeline carries the order to stop, and closes when the engine is gone.
	requests, reports, lifeline *os.File
	job                         job
	// env is the environment that the keeper remembers.
	env []string
	// overdue kills a keeper that was told to stop and has not done so.
	overdue *time.Timer
	closed  chan struct{}
}

// handles go ahead of each request. They are valid in the keeper, which closes them.
type handles struct {
	Job uint32
	// Streams are the command's input (or 0), output and error output.
	Streams [3]uint32
	// Outputs are the reading ends of the last two.
	Outputs [2]uint32
}

func newLink() (*link, error) {
	l := &link{closed: make(chan struct{})}
	theirRequests, requests, err1 := os.Pipe()
	reports, theirReports, err2 := os.Pipe()
	theirLifeline, lifeline, err3 := os.Pipe()
	defer closeFiles(theirRequests, theirReports, theirLifeline)
	j, err4 := newJob()
	l.requests, l.reports, l.lifeline, l.job = requests, reports, lifeline, j

	cmd := self.Command(modeName)
	cmd.Dir, _ = windows.GetSystemDirectory() // A working folder cannot be deleted.
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirRequests, theirReports, theirLifeline
	cmd.Env = append(only(os.Environ(), "SystemRoot", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PATH", "GOCOVERDIR"), "GOMAXPROCS=2")
	err := cmp.Or(err1, err2, err3, err4)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		l.close()
		closeHandles(windows.Handle(j))
		return nil, err
	}
	l.process = cmd.Process
	go l.supervise()
	return l, nil
}

// supervise ends the tree of a keeper that dies. Its reports may not close before that: the host of its console
// can hold them, and lasts as long as the tree.
func (l *link) supervise() {
	_, _ = l.process.Wait()
	l.job.kill()
	<-l.closed
	closeHandles(windows.Handle(l.job))
}

// start sends a request and waits for the answer.
func (l *link) start(req request, stdout, stderr io.Writer) (report, *pipes, error) {
	p := &pipes{}
	answer, err := l.ask(req, p, stdout, stderr)
	if err != nil || answer.kind == refused {
		p.close()
		return answer, nil, err
	}
	return answer, p, nil
}

func (l *link) ask(req request, p *pipes, writers ...io.Writer) (report, error) {
	h := handles{Job: l.lend(windows.Handle(l.job))}
	if req.stdin {
		ours, theirs, err := newPipe(windows.PIPE_ACCESS_OUTBOUND)
		if err != nil {
			return report{}, err
		}
		h.Streams[0] = l.lend(theirs)
		closeHandles(theirs)
		p.stdin = os.NewFile(uintptr(ours), "stdin")
	}
	for i, to := range writers {
		ours, theirs, err := newPipe(windows.PIPE_ACCESS_INBOUND)
		if err != nil {
			return report{}, err
		}
		h.Streams[1+i], h.Outputs[i] = l.lend(theirs), l.lend(ours)
		closeHandles(theirs)
		p.outputs = append(p.outputs, &output{handle: ours, from: os.NewFile(uintptr(ours), "output"), to: to})
	}
	message, _ := binary.Append(nil, binary.NativeEndian, h)
	if h.Outputs[1] == 0 { // Nothing can be lent to a process that is ending.
		return report{}, errUnheard
	}
	if _, err := l.requests.Write(append(message, req.encode()...)); err != nil {
		return report{}, errUnheard
	}
	answer, err := l.receive()
	if err != nil {
		return report{}, errLost
	}
	return answer, nil
}

// lend gives the keeper a copy of a handle, and returns its value there, or 0. A handle has 32 significant bits.
func (l *link) lend(handle windows.Handle) uint32 {
	var lent windows.Handle
	_ = l.process.WithHandle(func(keeper uintptr) {
		_ = windows.DuplicateHandle(windows.CurrentProcess(), handle, windows.Handle(keeper), &lent, 0, false, windows.DUPLICATE_SAME_ACCESS)
	})
	return uint32(lent)
}

func (l *link) receive() (report, error) {
	var data [reportSize]byte
	_, err := io.ReadFull(l.reports, data[:])
	return decodeReport(data), err
}

// receiveWithin never waits, since output is read by goroutines here in any case.
func (*link) receiveWithin(time.Duration, *pipes) (report, error) { return report{}, errNotYet }

func (l *link) orderStop() {
	_, _ = l.lifeline.Write([]byte{0})
	if l.overdue == nil {
		l.overdue = time.AfterFunc(politeTime+forceTime/2, func() { _ = l.process.Kill() })
	}
}

// disturbed is false because nothing tells of a suspended keeper. One is found out when it is overdue.
func (*link) disturbed() bool { return false }

func (l *link) members() []Member { return l.job.members() }

// close lets the keeper go.
func (l *link) close() {
	closeFiles(l.requests, l.reports, l.lifeline)
	close(l.closed)
	if l.overdue != nil {
		l.overdue.Stop()
	}
}

// abandon gives up a keeper that has failed. It returns those of its tree that could not be ended.
func (l *link) abandon() []Member {
	_ = l.process.Kill()
	l.job.kill()
	repeat(forceTime/2, func() bool { return len(l.members()) == 0 })
	return l.members()
}

func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func exitOf(r report) Exit { return Exit{Code: int(r.value), Left: int(r.left)} }

// explain adds the likely cause to an error whose own words mislead.
func explain(err *fs.PathError) error {
	switch {
	case errors.Is(err, windows.ERROR_ELEVATION_REQUIRED):
		return fmt.Errorf("%w Ask the owner to run it as an administrator", err)
	case errors.Is(err, errNetworkFolder):
		return fmt.Errorf("cannot start %s: cmd.exe runs no batch file in a network folder. Use a cwd with a drive letter", err.Path)
	}
	return err
}

package proc

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"time"
)

// Process is a command that has started, with all its descendants. It is safe for concurrent use.
type Process struct {
	pid   int
	pipes *pipes

	settled sync.Once
	exit    Exit
	ended   chan struct{}
	gone    chan struct{}

	mu       sync.Mutex
	keeper   *link     // It is nil once the tree is gone: the keeper may have another command by then.
	giveUp   time.Time // It is zero until Stop is called.
	stranded []Member  // What could not be ended after the keeper was lost.
}

// PID returns the id of the command's own process.
func (p *Process) PID() int { return p.pid }

// Stdin returns the command's input, or nil if the Spec asked for none. Write may block, and Close unblocks it.
// It is closed when the tree is gone.
func (p *Process) Stdin() io.WriteCloser { return p.pipes.stdin }

// Wait blocks until the command itself has ended and all that it wrote has reached the writers, even if its
// leftovers hold the pipes. It also returns once Stop has given up.
func (p *Process) Wait() Exit {
	<-p.ended
	return p.exit
}

// Gone is closed when no descendant is left. Until then the output of leftovers reaches the writers.
func (p *Process) Gone() <-chan struct{} { return p.gone }

// Members lists the live processes of the tree.
func (p *Process) Members() []Member {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.keeper == nil {
		return nil
	}
	return p.keeper.members()
}

// Stop ends the whole tree: politely, and by force after a second. It returns as soon as all are gone, or two
// seconds later with the survivors. It may be called at any time and any number of times.
func (p *Process) Stop() []Member {
	select {
	case <-p.gone:
	case <-time.After(time.Until(p.orderStop())):
		select {
		case <-p.gone:
		default:
			survivors := p.Members()
			p.settle(Exit{Code: -1, Left: len(survivors), Err: errSurvived})
			return survivors
		}
	}
	return p.stranded
}

// orderStop tells the keeper to end the tree, unless it is at that already, and returns when it will give up.
func (p *Process) orderStop() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); now.After(p.giveUp) {
		p.giveUp = now.Add(politeTime + forceTime)
		if p.keeper != nil {
			p.keeper.orderStop()
		}
	}
	return p.giveUp
}

func (p *Process) settle(exit Exit) {
	p.settled.Do(func() {
		p.exit = exit
		close(p.ended)
	})
}

// follow passes on the output and the keeper's reports until the tree is gone. What outlasts linger goes on in a goroutine.
func (p *Process) follow(r *Runner, linger time.Duration) {
	// To linger holds a processor, and one must stay free for other calls.
	if int(r.lingering.Add(1)) >= runtime.GOMAXPROCS(0) {
		linger = 0
	}
	last, err := p.keeper.receiveWithin(linger, p.pipes)
	r.lingering.Add(-1)
	if err == nil && last.left == 0 {
		p.conclude(r, last, nil)
		return
	}
	go func() {
		if errors.Is(err, errNotYet) {
			last, err = p.next()
		}
		p.conclude(r, last, err)
	}()
}

var errNotYet = errors.New("the keeper has not reported yet")

// next passes on output until the keeper's next report, and then all that was written before that report.
func (p *Process) next() (r report, err error) {
	p.pipes.copyDuring(func() { r, err = p.keeper.receive() })
	return r, err
}

// conclude goes on from the report of the command's own exit.
func (p *Process) conclude(r *Runner, last report, err error) {
	keeper := p.keeper
	exit := exitOf(last)
	if keeper.disturbed() {
		exit = Exit{Code: -1, Err: errLost}
		p.orderStop()
	}
	if err == nil && last.left > 0 {
		if exit.Err == nil {
			p.settle(exit)
		}
		last, err = p.next()
	}
	if err != nil {
		p.stranded = keeper.abandon()
		exit = Exit{Code: -1, Left: len(p.stranded), Err: errLost}
	}
	p.pipes.close()

	p.mu.Lock()
	p.keeper = nil
	ordered := !p.giveUp.IsZero()
	p.mu.Unlock()
	// An order to stop may still be on its way, and must not meet the next command.
	if err != nil || ordered || last.kind == emptied {
		keeper.close()
	} else {
		r.release(keeper)
	}
	close(p.gone)
	p.settle(exit)
}

package proc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	maxIdle  = 8
	restTime = 30 * time.Second
)

// errUnheard says that a keeper died before it read the request, so the command has not run.
var errUnheard = errors.New("the process that watches over commands ended as soon as it began; restart Deskhand")

// Runner starts commands. It is safe for concurrent use.
type Runner struct {
	rest      time.Duration
	lingering atomic.Int32

	mu     sync.Mutex
	idle   []idleKeeper // The one that has rested longest is first.
	timer  *time.Timer  // It is nil unless it is running.
	closed bool
}

type idleKeeper struct {
	*link
	since time.Time
}

// NewRunner returns a Runner. It starts no process until it is asked to.
func NewRunner() *Runner { return &Runner{rest: restTime} }

// Start starts a command. It returns an error if the program could not be executed.
func (r *Runner) Start(spec Spec) (*Process, error) {
	req, err := newRequest(spec)
	if err != nil {
		return nil, err
	}
	for {
		keeper, reused, err := r.take()
		if err != nil {
			return nil, err
		}
		p, err := r.startOn(keeper, req, spec)
		if reused && errors.Is(err, errUnheard) {
			continue
		}
		return p, err
	}
}

// Close retires the idle keepers, and refuses further commands. Trees that still run are not touched.
func (r *Runner) Close() {
	r.mu.Lock()
	idle := r.idle
	r.idle, r.closed = nil, true
	if r.timer != nil {
		r.timer.Stop()
	}
	r.mu.Unlock()
	for _, keeper := range idle {
		keeper.close()
	}
}

func newRequest(spec Spec) (request, error) {
	if err := CheckArgs(spec.Path, spec.Args); err != nil {
		return request{}, err
	}
	if hasNUL(spec.Path) || hasNUL(spec.Name) || hasNUL(spec.Dir) || slices.ContainsFunc(spec.Env, hasNUL) {
		return request{}, fmt.Errorf("%w: the command, its folder or a variable holds a NUL character. Remove it", ErrArguments)
	}
	dir, err := filepath.Abs(spec.Dir) // A keeper has a working folder of its own.
	return request{
		path:  spec.Path,
		dir:   dir,
		argv:  append([]string{cmp.Or(spec.Name, spec.Path)}, spec.Args...),
		env:   spec.Env,
		stdin: spec.Stdin,
	}, err
}

func (r *Runner) startOn(keeper *link, req request, spec Spec) (*Process, error) {
	if req.sameEnv = slices.Equal(req.env, keeper.env); !req.sameEnv {
		keeper.env = slices.Clone(req.env)
	}
	answer, pipes, err := keeper.start(req, cmp.Or(spec.Stdout, io.Discard), cmp.Or(spec.Stderr, io.Discard))
	if err != nil {
		keeper.abandon()
		keeper.close()
		return nil, err
	}
	if answer.kind == refused {
		r.release(keeper)
		return nil, startError(req, syscall.Errno(answer.value))
	}
	p := &Process{pid: int(answer.value), pipes: pipes, keeper: keeper, ended: make(chan struct{}), gone: make(chan struct{})}
	p.follow(r, spec.Linger)
	return p, nil
}

func startError(req request, errno syscall.Errno) error {
	if info, err := os.Stat(req.dir); err != nil || !info.IsDir() {
		return &fs.PathError{Op: "cannot start in the folder", Path: req.dir, Err: errno}
	}
	return explain(&fs.PathError{Op: "cannot start", Path: req.path, Err: errno})
}

// take returns the keeper that was used last, so that those a burst left over get their rest and retire.
func (r *Runner) take() (keeper *link, reused bool, err error) {
	r.mu.Lock()
	closed := r.closed
	if n := len(r.idle); n > 0 {
		keeper = r.idle[n-1].link
		r.idle = slices.Delete(r.idle, n-1, n)
	}
	r.mu.Unlock()
	switch {
	case closed:
		return nil, false, errClosed
	case keeper != nil:
		return keeper, true, nil
	}
	if keeper, err = newLink(); err != nil {
		return nil, false, fmt.Errorf("cannot start the process that watches over commands: %w", err)
	}
	return keeper, false, nil
}

func (r *Runner) release(keeper *link) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed || len(r.idle) == maxIdle {
		keeper.close()
		return
	}
	r.idle = append(r.idle, idleKeeper{keeper, time.Now()})
	if r.timer == nil {
		r.timer = time.AfterFunc(r.rest, r.retireRested)
	}
}

func (r *Runner) retireRested() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.idle) > 0 {
		if wait := r.rest - time.Since(r.idle[0].since); wait > 0 {
			r.timer.Reset(wait)
			return
		}
		r.idle[0].close()
		r.idle = slices.Delete(r.idle, 0, 1)
	}
	r.timer = nil
}

package proc

import (
	"io"
	"sync"
	"time"
)

// pipes are the engine's ends of a command's standard streams.
type pipes struct {
	stdin   io.WriteCloser
	outputs []*output
}

// copyDuring passes on output while wait runs, and then flushes. It reads through Go's poller, since a goroutine
// that blocked in the kernel again and again would keep a processor from other calls.
func (p *pipes) copyDuring(wait func()) {
	var copying sync.WaitGroup
	for _, out := range p.outputs {
		_ = out.pollable().SetReadDeadline(time.Time{})
		copying.Go(out.copyAll)
	}
	wait()
	for _, out := range p.outputs {
		_ = out.pollable().SetReadDeadline(time.Unix(1, 0))
	}
	copying.Wait()
	p.flush()
}

// flush passes on what the pipes hold now. Reading until they were empty could last as long as a leftover writes.
func (p *pipes) flush() {
	for _, out := range p.outputs {
		out.copyHeld()
	}
}

func (p *pipes) close() {
	for _, out := range p.outputs {
		out.close()
	}
	if p.stdin != nil {
		_ = p.stdin.Close()
	}
}

//go:build unix

package proc

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// readSize is what a pipe holds by default.
const readSize = 64 << 10

// pipes are the engine's ends of a command's standard streams.
type pipes struct {
	stdin   io.WriteCloser
	outputs [2]output
	buffer  []byte
}

type output struct {
	from descriptor
	to   io.Writer
	// copied counts bytes up to the point where the pipe is enlarged.
	copied int
}

func newPipes(fds []int, stdout, stderr io.Writer, buffer []byte) *pipes {
	p := &pipes{buffer: buffer, outputs: [2]output{{from: descriptor(fds[0]), to: stdout}, {from: descriptor(fds[1]), to: stderr}}}
	if len(fds) > 2 {
		p.stdin = os.NewFile(uintptr(fds[2]), "stdin")
	}
	return p
}

// copyUntilReadable passes on output until there is something to read from socket. It gives up at the deadline, unless that is zero.
func (p *pipes) copyUntilReadable(socket descriptor, deadline time.Time) bool {
	polled := []unix.PollFd{
		{Fd: int32(p.outputs[0].from), Events: unix.POLLIN},
		{Fd: int32(p.outputs[1].from), Events: unix.POLLIN},
		{Fd: int32(socket), Events: unix.POLLIN},
	}
	for polled[2].Revents == 0 {
		waitMs := -1
		if !deadline.IsZero() {
			if waitMs = int(time.Until(deadline).Milliseconds()); waitMs <= 0 {
				return false
			}
		}
		if _, err := unix.Poll(polled, waitMs); err != nil {
			continue // A signal, or a passing want of memory.
		}
		for i := range p.outputs {
			if polled[i].Revents == 0 {
				continue
			}
			if _, err := p.outputs[i].copyOnce(p.buffer); err != nil && !errors.Is(err, unix.EAGAIN) {
				polled[i].Fd = -1
			}
		}
	}
	return true
}

// flush passes on what the pipes hold now. Reading until they were empty could last as long as a leftover writes.
func (p *pipes) flush() {
	for i := range p.outputs {
		out := &p.outputs[i]
		held, err := unix.IoctlGetInt(int(out.from), ioctlBytesHeld)
		for held > 0 && err == nil {
			var n int
			n, err = out.copyOnce(p.buffer)
			held -= n
		}
	}
}

func (o *output) copyOnce(buffer []byte) (int, error) {
	n, err := o.from.Read(buffer)
	if n > 0 {
		_, _ = o.to.Write(buffer[:n])
	}
	if o.copied < heavyOutput {
		if o.copied += n; o.copied >= heavyOutput {
			enlarge(o.from)
		}
	}
	return n, err
}

// heavyOutput is where a larger pipe begins to pay. Pipe memory is rationed for each user, so others get none.
const heavyOutput = 512 << 10

func (p *pipes) close() {
	p.outputs[0].from.close()
	p.outputs[1].from.close()
	if p.stdin != nil {
		_ = p.stdin.Close()
	}
}

//go:build unix

package proc

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// readSize is what a pipe holds by default.
	readSize = 64 << 10
	// heavyOutput is where a larger pipe begins to pay. Pipe memory is rationed for each user, so others get none.
	heavyOutput = 512 << 10
)

type output struct {
	from descriptor
	// file owns the descriptor, once it has been given to Go's poller.
	file   *os.File
	to     io.Writer
	buffer []byte
	// copied counts bytes up to the point where the pipe is enlarged.
	copied int
}

func newPipes(fds []int, stdout, stderr io.Writer, buffers *[2][readSize]byte) *pipes {
	p := &pipes{outputs: []*output{
		{from: descriptor(fds[0]), to: stdout, buffer: buffers[0][:]},
		{from: descriptor(fds[1]), to: stderr, buffer: buffers[1][:]},
	}}
	if len(fds) > 2 {
		p.stdin = os.NewFile(uintptr(fds[2]), "stdin")
	}
	return p
}

// copyUntilReadable passes on output until there is something to read from socket, and tells whether that came in time.
func (p *pipes) copyUntilReadable(socket descriptor, limit time.Duration) bool {
	polled := []unix.PollFd{
		{Fd: int32(p.outputs[0].from), Events: unix.POLLIN},
		{Fd: int32(p.outputs[1].from), Events: unix.POLLIN},
		{Fd: int32(socket), Events: unix.POLLIN},
	}
	for start := time.Now(); polled[2].Revents == 0; {
		leftMs := int((limit - time.Since(start)).Milliseconds())
		if leftMs <= 0 {
			return false
		}
		if _, err := unix.Poll(polled, leftMs); err != nil {
			continue // A signal, or a passing want of memory.
		}
		for i, out := range p.outputs {
			if polled[i].Revents == 0 {
				continue
			}
			if _, err := out.copyOnce(out.from); err != nil && !errors.Is(err, unix.EAGAIN) {
				polled[i].Fd = -1
			}
		}
	}
	return true
}

func (o *output) pollable() *os.File {
	if o.file == nil {
		o.file = os.NewFile(uintptr(o.from), "output")
	}
	return o.file
}

func (o *output) copyAll() {
	for err := error(nil); err == nil; {
		_, err = o.copyOnce(o.file)
	}
}

func (o *output) copyHeld() {
	held, err := unix.IoctlGetInt(int(o.from), ioctlBytesHeld)
	for held > 0 && err == nil {
		var n int
		n, err = o.copyOnce(o.from)
		held -= n
	}
}

func (o *output) copyOnce(from io.Reader) (int, error) {
	n, err := from.Read(o.buffer)
	if n > 0 {
		_, _ = o.to.Write(o.buffer[:n])
	}
	if o.copied < heavyOutput {
		if o.copied += n; o.copied >= heavyOutput {
			enlarge(o.from)
		}
	}
	return n, err
}

func (o *output) close() {
	if o.file != nil {
		_ = o.file.Close()
	} else {
		o.from.close()
	}
}

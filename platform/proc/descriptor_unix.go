//go:build unix

package proc

import (
	"errors"
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A descriptor is used without os.File, whose poller would cost each command several system calls and wake-ups.
type descriptor int

func (d descriptor) Read(b []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Read(int(d), b) })
	if n == 0 {
		err = io.EOF
	}
	return max(n, 0), err
}

func (d descriptor) Write(b []byte) (written int, err error) {
	for written < len(b) && err == nil {
		var n int
		n, err = uninterrupted(func() (int, error) { return unix.Write(int(d), b[written:]) })
		written += max(n, 0)
	}
	return written, err
}

// await blocks until there is something to read. A socket's reader that blocked in the read itself would also be
// woken each time that the other side took what it had sent.
func (d descriptor) await() { d.readable(-1) }

func (d descriptor) readable(waitMs int) bool {
	n, _ := uninterrupted(func() (int, error) { return unix.Poll([]unix.PollFd{{Fd: int32(d), Events: unix.POLLIN}}, waitMs) })
	return n > 0
}

// park is await in Go's poller, where a long wait holds no thread and no processor. If it fails, the read blocks.
func (d descriptor) park() {
	fd, err := unix.FcntlInt(uintptr(d), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return
	}
	_ = unix.SetNonblock(fd, true) // The poller takes no other, and the flag is shared with d.
	file := os.NewFile(uintptr(fd), "socket")
	defer file.Close()
	_ = unix.SetNonblock(fd, false)
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Read(func(uintptr) bool { return d.readable(0) })
	}
}

func (d descriptor) close() { _ = unix.Close(int(d)) }

// send writes a report, with copies of fds, to a socket. If the engine is gone, the lifeline says so.
func (d descriptor) send(r report, fds ...int) {
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	_, _ = uninterrupted(func() (int, error) { return unix.SendmsgN(int(d), r.encode(), rights, nil, 0) })
}

// receive reads what send wrote. A report is too small to arrive in parts.
func (d descriptor) receive() (report, []int, error) {
	var (
		data       [reportSize]byte
		rights     [64]byte
		rightsSize int
	)
	n, err := uninterrupted(func() (n int, err error) {
		n, rightsSize, err = receiveMessage(int(d), data[:], rights[:])
		return n, err
	})
	if err != nil {
		return report{}, nil, err
	}
	if n < reportSize {
		return report{}, nil, io.ErrUnexpectedEOF
	}
	return decodeReport(data), parseRights(rights[:rightsSize]), nil
}

func parseRights(rights []byte) (fds []int) {
	if messages, _ := unix.ParseSocketControlMessage(rights); len(messages) > 0 {
		fds, _ = unix.ParseUnixRights(&messages[0])
	}
	return fds
}

// socketPair returns our end, and the end for a child.
func socketPair() (descriptor, *os.File, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return -1, nil, os.NewSyscallError("socketpair", err)
	}
	unix.CloseOnExec(fds[0])
	unix.CloseOnExec(fds[1])
	return descriptor(fds[0]), os.NewFile(uintptr(fds[1]), "socket"), nil
}

func closeAll(fds []int) {
	for _, fd := range fds {
		descriptor(fd).close()
	}
}

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

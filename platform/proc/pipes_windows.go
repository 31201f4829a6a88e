package proc

import (
	"crypto/rand"
	"io"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const pipeSize = 64 << 10

var (
	kernel32      = windows.NewLazySystemDLL("kernel32.dll")
	peekNamedPipe = kernel32.NewProc("PeekNamedPipe")
)

type output struct {
	handle windows.Handle
	from   *os.File
	to     io.Writer
}

// newPipe makes a named pipe, since only such a pipe has reads and writes that can be called off for certain.
// Ours is the overlapped end, and flow its direction. Theirs blocks, as programs expect.
func newPipe(flow uint32) (ours, theirs windows.Handle, err error) {
	name := windows.StringToUTF16Ptr(`\\.\pipe\deskhand-` + rand.Text())
	ours, err = windows.CreateNamedPipe(name, flow|windows.FILE_FLAG_OVERLAPPED|windows.FILE_FLAG_FIRST_PIPE_INSTANCE,
		windows.PIPE_REJECT_REMOTE_CLIENTS, 1, pipeSize, pipeSize, 0, nil)
	if err != nil {
		return 0, 0, os.NewSyscallError("CreateNamedPipe", err)
	}
	access := uint32(windows.GENERIC_WRITE | windows.FILE_READ_ATTRIBUTES)
	if flow == windows.PIPE_ACCESS_OUTBOUND {
		access = windows.GENERIC_READ | windows.FILE_WRITE_ATTRIBUTES
	}
	if theirs, err = windows.CreateFile(name, access, 0, nil, windows.OPEN_EXISTING, 0, 0); err != nil {
		closeHandles(ours)
		return 0, 0, os.NewSyscallError("CreateFile", err)
	}
	return ours, theirs, nil
}

func (o *output) pollable() *os.File { return o.from }

func (o *output) copyAll() { _, _ = io.Copy(o.to, o.from) }

func (o *output) copyHeld() {
	_ = o.from.SetReadDeadline(time.Time{})
	var held uint32
	_, _, _ = peekNamedPipe.Call(uintptr(o.handle), 0, 0, 0, uintptr(unsafe.Pointer(&held)), 0)
	_, _ = io.CopyN(o.to, o.from, int64(held))
}

func (o *output) close() { _ = o.from.Close() }

package proc

import (
	"crypto/rand"
	"io"
	"os"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const pipeSize = 64 << 10

var (
	kernel32      = windows.NewLazySystemDLL("kernel32.dll")
	peekNamedPipe = kernel32.NewProc("PeekNamedPipe")
)

// pipes are the engine's ends of a command's standard streams.
type pipes struct {
	stdin   io.WriteCloser
	outputs []output
}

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

// copyDuring passes on output while wait runs, and then what the pipes hold at that point. Reading until they
// were empty could last as long as a leftover writes.
func (p *pipes) copyDuring(wait func()) {
	var copying sync.WaitGroup
	for _, out := range p.outputs {
		copying.Go(func() {
			_, _ = io.Copy(out.to, out.from)
		})
	}
	wait()
	for _, out := range p.outputs {
		_ = out.from.SetReadDeadline(time.Unix(1, 0))
	}
	copying.Wait()
	for _, out := range p.outputs {
		_ = out.from.SetReadDeadline(time.Time{})
		var held uint32
		_, _, _ = peekNamedPipe.Call(uintptr(out.handle), 0, 0, 0, uintptr(unsafe.Pointer(&held)), 0)
		_, _ = io.CopyN(out.to, out.from, int64(held))
	}
}

func (p *pipes) close() {
	for _, out := range p.outputs {
		_ = out.from.Close()
	}
	if p.stdin != nil {
		_ = p.stdin.Close()
	}
}

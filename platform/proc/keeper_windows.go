package proc

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"deskhand/platform/proc/batch"
)

const (
	codePageUTF8 = 65001
	// errNetworkFolder stands for what cmd.exe would do there: run the script in the Windows folder instead.
	errNetworkFolder = windows.ERROR_BAD_NET_NAME
)

var (
	setConsoleCtrlHandler = kernel32.NewProc("SetConsoleCtrlHandler")
	ntResumeProcess       = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
)

// A keeper owns a console without a window, which its commands share. So no window flashes, the code page is
// UTF-8 from their first instruction, and Ctrl+C can be sent to one tree alone.
type keeper struct {
	mu sync.Mutex
	// dismissed says that the lifeline has spoken or closed, so no further command may start.
	dismissed bool
	// running says that the command itself has not ended yet.
	running bool
	// tree is set for as long as any of it lives.
	tree *handles
}

func keep([]string) int {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	_, _, _ = setConsoleCtrlHandler.Call(0, 0) // We were started deaf to Ctrl+C, and children would inherit that.
	k := &keeper{}
	go k.obey(os.Stderr)

	requests := bufio.NewReader(os.Stdin)
	for req := new(request); ; {
		var h handles
		if binary.Read(requests, binary.NativeEndian, &h) != nil || req.readNext(requests) != nil || !k.serve(req, &h) {
			return 0
		}
		closeLent(h.Job, h.Outputs[0], h.Outputs[1])
	}
}

// serve sees a command through, and reports whether the keeper can take another.
func (k *keeper) serve(req *request, h *handles) bool {
	tree := job(h.Job)
	pid, process, err := k.spawn(req, h)
	closeLent(h.Streams[:]...)
	if err != nil {
		errno := windows.ERROR_INVALID_PARAMETER
		errors.As(err, &errno)
		send(report{kind: refused, value: uint32(errno)})
		return true
	}
	send(report{kind: started, value: uint32(pid)})

	var code uint32
	_, _ = windows.WaitForSingleObject(process, windows.INFINITE)
	_ = windows.GetExitCodeProcess(process, &code)
	left := len(tree.members())
	closeHandles(process)
	k.mu.Lock()
	k.running = false
	if left == 0 {
		k.tree = nil
	} else if !k.dismissed {
		_ = tree.killOnClose(false)
	}
	k.mu.Unlock()
	send(report{kind: exited, value: code, left: uint32(left)})
	if left == 0 {
		return true
	}
	tree.awaitEmpty()
	send(report{kind: emptied})
	return false
}

func (k *keeper) spawn(req *request, h *handles) (int, windows.Handle, error) {
	line, err := commandLine(req.path, req.argv)
	if err != nil {
		return 0, 0, err
	}
	program := req.path
	if batch.Is(program) {
		if strings.HasPrefix(req.dir, `\\`) {
			return 0, 0, errNetworkFolder
		}
		system, err := windows.GetSystemDirectory()
		if err != nil {
			return 0, 0, err
		}
		program = filepath.Join(system, "cmd.exe")
	}
	input := uintptr(h.Streams[0])
	if !req.stdin {
		null, err := os.Open(os.DevNull)
		if err != nil {
			return 0, 0, err
		}
		defer null.Close()
		input = null.Fd()
	}
	// The command before may have changed the code page.
	flags := uint32(windows.CREATE_SUSPENDED)
	if cmp.Or(windows.SetConsoleOutputCP(codePageUTF8), windows.SetConsoleCP(codePageUTF8)) != nil {
		flags |= windows.CREATE_NO_WINDOW // We have no console to share.
	}
	if err := job(h.Job).killOnClose(true); err != nil {
		return 0, 0, err
	}

	k.mu.Lock()
	defer k.mu.Unlock()
	if k.dismissed {
		return 0, 0, windows.ERROR_CANCELLED
	}
	pid, handle, err := syscall.StartProcess(program, nil, &syscall.ProcAttr{
		Dir:   req.dir,
		Env:   req.env,
		Files: []uintptr{input, uintptr(h.Streams[1]), uintptr(h.Streams[2])},
		Sys:   &syscall.SysProcAttr{CmdLine: line, CreationFlags: flags},
	})
	if err != nil {
		return 0, 0, err
	}
	process := windows.Handle(handle)
	if err = windows.AssignProcessToJobObject(windows.Handle(h.Job), process); err == nil {
		if status, _, _ := ntResumeProcess.Call(handle); status != 0 {
			err = windows.NTStatus(status).Errno()
		}
	}
	if err != nil {
		_ = windows.TerminateProcess(process, 1)
		closeHandles(process)
		return 0, 0, err
	}
	k.running, k.tree = true, h
	return pid, process, nil
}

// obey ends the tree on each order. When the engine is gone it ends a command that still runs, and takes over
// the reading of the pipes, so that leftovers neither block nor break on them.
func (k *keeper) obey(lifeline io.Reader) {
	for {
		_, err := lifeline.Read(make([]byte, 1))
		engineGone := err != nil

		k.mu.Lock()
		k.dismissed = true
		running, tree := k.running, k.tree
		k.mu.Unlock()
		if tree == nil {
			return
		}
		if engineGone {
			for _, handle := range tree.Outputs {
				go func() { _, _ = io.Copy(io.Discard, os.NewFile(uintptr(handle), "output")) }()
			}
		}
		if running || !engineGone {
			// The process exits as soon as the tree is gone.
			_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0)
			time.Sleep(politeTime)
			job(tree.Job).kill()
		}
		if engineGone {
			return
		}
	}
}

// send writes a report. If the engine is gone, the lifeline says so.
func send(r report) { _, _ = os.Stdout.Write(r.encode()) }

func closeLent(lent ...uint32) {
	for _, handle := range lent {
		closeHandles(windows.Handle(handle))
	}
}

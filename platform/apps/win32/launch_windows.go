package win32

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskhand/platform/apps/adapter"
)

// start says how an app is started.
type start struct {
	// name is the shortcut's file, or the shell's name for a packaged app.
	name string
	shortcut
}

// shellExecuteInfo is a SHELLEXECUTEINFOW.
type shellExecuteInfo struct {
	size, mask                        uint32
	_                                 windows.HWND
	verb, file, parameters, directory *uint16
	show                              int32
	_, _, _, _                        uintptr
	_                                 uint32
	_, process                        windows.Handle
}

// Launch implements adapter.Catalog. The shell takes no environment: it gives the app ours, which on Windows is the owner's.
func (c *Catalog) Launch(ctx context.Context, e adapter.Entry, _ []string) (adapter.Launch, error) {
	return onOneThread(ctx, func() (adapter.Launch, error) {
		c.mu.Lock()
		s, found := c.starts[e.ID]
		c.mu.Unlock()
		if !found {
			return adapter.Launch{}, fmt.Errorf("%s is no longer in the Start menu", e.Name)
		}
		defer enter(shellApartment)()
		return s.run()
	})
}

func (s start) run() (adapter.Launch, error) {
	// The shell would search the disk for something like it.
	if _, err := os.Stat(s.target); s.target != "" && errors.Is(err, fs.ErrNotExist) {
		return adapter.Launch{}, fmt.Errorf("its program %s is missing", s.target)
	}
	const keepProcess, finishBeforeReturning, noErrorDialog = 0x40, 0x100, 0x400
	home, _ := os.UserHomeDir()
	info := shellExecuteInfo{
		mask: keepProcess | finishBeforeReturning | noErrorDialog,
		file: wide(s.name), directory: wide(home), show: windows.SW_SHOWNORMAL,
	}
	// For a shortcut the shell need not hand back the process, and then a crash would go unseen.
	if _, err := os.Stat(cmp.Or(s.folder, home)); err == nil && s.isPlain() {
		info.file, info.parameters, info.directory = wide(s.target), wide(s.arguments), wide(cmp.Or(s.folder, home))
	}
	info.size = uint32(unsafe.Sizeof(info))
	if started, _, err := shellExecuteEx.Call(uintptr(unsafe.Pointer(&info))); uint32(started) == 0 {
		return adapter.Launch{}, fmt.Errorf("the shell did not start it: %w", err)
	}
	if info.process == 0 {
		return adapter.Launch{}, nil
	}
	// Explorer hands its work to the running shell, and exits with 1 when that went well.
	if strings.EqualFold(stem(s.target), "explorer") {
		return adapter.Launch{}, windows.CloseHandle(info.process)
	}
	pid, _ := windows.GetProcessId(info.process)
	exited := make(chan error, 1)
	go func() { exited <- wait(info.process) }()
	return adapter.Launch{PID: int(pid), Exited: exited}, nil
}

func wait(process windows.Handle) error {
	defer windows.CloseHandle(process) //nolint:errcheck // It was only read.
	if _, err := windows.WaitForSingleObject(process, windows.INFINITE); err != nil {
		return err
	}
	var code uint32
	if err := windows.GetExitCodeProcess(process, &code); err != nil || code == 0 {
		return err
	}
	return fmt.Errorf("exit status %#x", code)
}

package owner

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"unsafe"

	"github.com/go-ole/go-ole"
	"github.com/go-ole/go-ole/oleutil"
	"golang.org/x/sys/windows"
)

// User32 calls a function of user32.dll.
//
//go:uintptrescapes
func User32(function string, args ...uintptr) uintptr {
	result, _, _ := windows.NewLazySystemDLL("user32.dll").NewProc(function).Call(args...)
	return result
}

// Shortcut writes a .lnk file, with its parents.
func Shortcut(path, target, arguments string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if ole.CoInitialize(0) == nil {
		defer ole.CoUninitialize()
	}
	object, err := oleutil.CreateObject("WScript.Shell")
	if err != nil {
		return err
	}
	defer object.Release()
	shell := object.MustQueryInterface(ole.IID_IDispatch)
	defer shell.Release()
	link := oleutil.MustCallMethod(shell, "CreateShortcut", path).ToIDispatch()
	defer link.Release()
	oleutil.MustPutProperty(link, "TargetPath", target)
	oleutil.MustPutProperty(link, "Arguments", arguments)
	_, err = oleutil.CallMethod(link, "Save")
	return err
}

// StartMenu returns the owner's own Programs folder.
func StartMenu() (string, error) { return windows.KnownFolderPath(windows.FOLDERID_Programs, 0) }

// Window is a window's handle, or 0 for none.
type Window uintptr

// Find returns a top-level window with this very title.
func Find(title string) Window {
	return Window(User32("FindWindowW", 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(title)))))
}

// Front returns the window that has the focus.
func Front() Window { return Window(windows.GetForegroundWindow()) }

// All returns the visible top-level windows.
func All() (all []Window) {
	for w := User32("FindWindowExW", 0, 0, 0, 0); w != 0; w = User32("FindWindowExW", 0, w, 0, 0) {
		if windows.IsWindowVisible(windows.HWND(w)) {
			all = append(all, Window(w))
		}
	}
	return all
}

// PID returns the window's process.
func (w Window) PID() int {
	var pid uint32
	_, _ = windows.GetWindowThreadProcessId(windows.HWND(w), &pid)
	return int(pid)
}

// Title returns the window's title.
func (w Window) Title() string {
	var text [1024]uint16
	User32("GetWindowTextW", uintptr(w), uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)))
	return windows.UTF16ToString(text[:])
}

// SetTitle changes the window's title.
func (w Window) SetTitle(title string) {
	const setText = 0x000C
	User32("SendMessageW", uintptr(w), setText, 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(title))))
}

// Text returns what a text box holds.
func (w Window) Text() string {
	const getText = 0x000D
	var text [1024]uint16
	User32("SendMessageW", uintptr(w), getText, uintptr(len(text)), uintptr(unsafe.Pointer(&text[0])))
	return windows.UTF16ToString(text[:])
}

// Minimise does what the window's button does.
func (w Window) Minimise() { User32("ShowWindow", uintptr(w), windows.SW_MINIMIZE) }

// Minimised tells whether the window is.
func (w Window) Minimised() bool { return uint32(User32("IsIconic", uintptr(w))) != 0 }

// TextBox returns the window's first text box.
func (w Window) TextBox() Window {
	return Window(User32("FindWindowExW", uintptr(w), 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("Edit"))), 0))
}

// Type types text into a text box.
func (w Window) Type(text string) error {
	if w == 0 {
		return errors.New("there is no text box")
	}
	const character = 0x0102
	for _, c := range text {
		User32("SendMessageW", uintptr(w), character, uintptr(c), 0)
	}
	return nil
}

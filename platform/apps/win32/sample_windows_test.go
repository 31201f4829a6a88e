package win32

import (
	"cmp"
	"os"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskhand/test/wine/owner"
)

// A copy of the test binary under a name that starts with "app-" is an app, with a window for each argument.
func TestMain(m *testing.M) {
	name, isApp := strings.CutPrefix(stem(os.Args[0]), "app-")
	if !isApp {
		os.Exit(m.Run())
	}
	if name == "crashes" {
		os.Exit(3)
	}
	titles := os.Args[1:]
	if len(titles) == 0 {
		titles = []string{"A window of " + name}
	}
	var open []<-chan struct{}
	for _, title := range titles {
		_, _, ended := sample{title: title}.open()
		open = append(open, ended)
	}
	for _, ended := range open {
		<-ended
	}
}

// sample is a window. While its title starts with *, it answers a request to close with a question.
type sample struct {
	title, class string
	extra        uintptr
	hidden       bool
	owner        window
}

var sampleProcedure = windows.NewCallback(func(w window, message, first, second uintptr) uintptr {
	const wmDestroy, wmClose = 0x0002, 0x0010
	switch {
	case uint32(message) == wmDestroy:
		owner.User32("PostQuitMessage", 0)
	case uint32(message) == wmClose && strings.HasPrefix(w.title(), "*"):
		_, _ = windows.MessageBox(windows.HWND(w), wide("Save?"), wide("Question"), windows.MB_OK)
		return 0
	}
	return owner.User32("DefWindowProcW", uintptr(w), message, first, second)
})

// open makes the window on a thread of its own, which serves it until it closes or the thread is told to quit.
func (s sample) open() (w window, thread uint32, ended <-chan struct{}) {
	const ordinary, visible = 0x00CF0000, 0x10000000
	style := uintptr(ordinary | visible)
	if s.hidden {
		style = ordinary
	}
	class := struct {
		_          uint32
		procedure  uintptr
		_, _       int32
		_, _, _, _ windows.Handle
		_, name    *uint16
	}{procedure: sampleProcedure, name: wide(cmp.Or(s.class, "Sample"))}
	owner.User32("RegisterClassW", uintptr(unsafe.Pointer(&class)))

	made, done := make(chan window), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer close(done)
		thread = windows.GetCurrentThreadId()
		w := owner.User32("CreateWindowExW", s.extra, uintptr(unsafe.Pointer(class.name)), uintptr(unsafe.Pointer(wide(s.title))),
			style, 0, 0, 200, 100, uintptr(s.owner), 0, 0, 0)
		defer owner.User32("DestroyWindow", w)
		made <- window(w)
		var message [8]uint64
		for w != 0 && int32(call(getMessage, uintptr(unsafe.Pointer(&message)), 0, 0, 0)) > 0 {
			owner.User32("DispatchMessageW", uintptr(unsafe.Pointer(&message)))
		}
	}()
	w = <-made
	return w, thread, done
}

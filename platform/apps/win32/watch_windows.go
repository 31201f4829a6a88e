package win32

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	wmQuit = 0x0012
	wmApp  = 0x8000

	// recheckMs covers the changes that raise no event, such as a window that gets its app's ID after it is shown.
	recheckMs = 100
)

// onEvent runs on the thread that set the hook, and wakes that thread's loop. It is made once, because Go never frees a callback.
var onEvent = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(_, _, _, object, child, _, _ uintptr) uintptr {
		// Anything else is a caret, a cursor or a part of a window.
		if int32(object) == 0 && int32(child) == 0 {
			call(postThreadMessage, uintptr(windows.GetCurrentThreadId()), wmApp, 0, 0)
		}
		return 0
	})
})

// Watch implements adapter.Windows. Its hooks and its thread last only as long as ctx.
func (*Windows) Watch(ctx context.Context) (<-chan struct{}, error) {
	changed, ready := make(chan struct{}, 1), make(chan error, 1)
	go watch(ctx, changed, ready)
	return changed, <-ready
}

func watch(ctx context.Context, changed chan<- struct{}, ready chan<- error) {
	// Never unlocked: the thread ends with the goroutine, and takes its message queue along.
	runtime.LockOSThread()
	for _, events := range [][2]uintptr{
		{0x0003, 0x0003}, // foreground
		{0x0016, 0x0017}, // minimised, restored
		{0x8001, 0x8003}, // destroyed, shown, hidden
		{0x800C, 0x800C}, // renamed
		{0x8017, 0x8018}, // cloaked, uncloaked
	} {
		hook, _, err := setWinEventHook.Call(events[0], events[1], 0, onEvent(), 0, 0, 0)
		if hook == 0 {
			ready <- fmt.Errorf("could not watch the windows: %w", err)
			return
		}
		defer call(unhookWinEvent, hook)
	}
	defer call(killTimer, 0, call(setTimer, 0, 0, recheckMs, 0))
	thread := uintptr(windows.GetCurrentThreadId())
	defer context.AfterFunc(ctx, func() { call(postThreadMessage, thread, wmQuit, 0, 0) })()
	ready <- nil

	var message [8]uint64
	for int32(call(getMessage, uintptr(unsafe.Pointer(&message)), 0, 0, 0)) > 0 && ctx.Err() == nil {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}

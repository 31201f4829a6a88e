package mainloop

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// Only during initialisation is the goroutine of main sure to be on the main thread.
func init() { runtime.LockOSThread() }

// sourceContext is a CFRunLoopSourceContext of version 0.
type sourceContext struct {
	// The version, the info pointer and seven optional callbacks, all zero.
	_       [9]uintptr
	perform uintptr
}

func run(work func()) {
	cf, err := purego.Dlopen("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation", purego.RTLD_GLOBAL|purego.RTLD_LAZY)
	if err != nil {
		// The apps adapter cannot load AppKit then, and says so.
		work()
		return
	}
	var (
		mainLoop     func() uintptr
		turn         func()
		stop, wake   func(loop uintptr)
		newSource    func(allocator uintptr, order int, context *sourceContext) uintptr
		addSource    func(loop, source, mode uintptr)
		signalSource func(source uintptr)
		newString    func(allocator uintptr, text string, encoding uint32) uintptr
	)
	for name, function := range map[string]any{
		"CFRunLoopGetMain": &mainLoop, "CFRunLoopRun": &turn, "CFRunLoopStop": &stop, "CFRunLoopWakeUp": &wake,
		"CFRunLoopSourceCreate": &newSource, "CFRunLoopAddSource": &addSource, "CFRunLoopSourceSignal": &signalSource,
		"CFStringCreateWithCString": &newString,
	} {
		purego.RegisterLibFunc(function, cf, name)
	}

	// A loop with no source returns at once. This one also ends the loop: unlike a bare CFRunLoopStop,
	// its signal is not lost when work returns before the loop has begun.
	loop, done := mainLoop(), false
	source := newSource(0, 0, &sourceContext{perform: purego.NewCallback(func(uintptr) {
		done = true
		stop(loop)
	})})
	const utf8 = 0x08000100
	addSource(loop, source, newString(0, "kCFRunLoopDefaultMode", utf8))
	go func() {
		work()
		signalSource(source)
		wake(loop)
	}()
	for !done {
		turn()
	}
}

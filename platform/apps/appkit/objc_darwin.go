package appkit

import (
	"runtime"
	"sync"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"deskhand/platform"
)

// load brings in AppKit, and CoreGraphics with it, on first use: most runs of the program need neither.
var load = sync.OnceValue(func() error {
	if _, err := purego.Dlopen("/System/Library/Frameworks/AppKit.framework/AppKit", purego.RTLD_GLOBAL|purego.RTLD_LAZY); err != nil {
		return &platform.UnavailableError{Reason: "AppKit could not be loaded (" + err.Error() + ").", Remedy: "Restart the Mac."}
	}
	return nil
})

// inPool runs work with an autorelease pool, which belongs to a thread. No object may outlive work.
func inPool(work func()) error {
	if err := load(); err != nil {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer send(send(class("NSAutoreleasePool"), "new"), "drain")
	work()
	return nil
}

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

// send is for a method that returns an object or nothing. A message to nil returns nil.
func send(object objc.ID, selector string, args ...any) objc.ID {
	return object.Send(objc.RegisterName(selector), args...)
}

// get is for a method that returns a C value, which T must match in size.
func get[T any](object objc.ID, selector string, args ...any) T {
	return objc.Send[T](object, objc.RegisterName(selector), args...)
}

func goString(text objc.ID) string { return get[string](text, "UTF8String") }

// nsString returns nil for text that is not UTF-8.
func nsString(text string) objc.ID { return send(class("NSString"), "stringWithUTF8String:", text) }

func elements(array objc.ID) []objc.ID {
	all := make([]objc.ID, get[uint](array, "count"))
	for i := range all {
		all[i] = send(array, "objectAtIndex:", uint(i))
	}
	return all
}

package appkit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"deskhand/platform/apps/macos"
)

// Workspace implements macos.Workspace.
type Workspace struct{}

func shared() objc.ID { return send(class("NSWorkspace"), "sharedWorkspace") }

// Running implements macos.Workspace.
func (Workspace) Running() (running []macos.Process, err error) {
	err = inPool(func() {
		for _, app := range elements(send(shared(), "runningApplications")) {
			if get[bool](app, "isTerminated") {
				continue
			}
			running = append(running, macos.Process{
				PID:        int(get[int32](app, "processIdentifier")),
				Policy:     macos.Policy(get[int](app, "activationPolicy")),
				Active:     get[bool](app, "isActive"),
				Name:       goString(send(app, "localizedName")),
				BundleID:   goString(send(app, "bundleIdentifier")),
				Bundle:     goString(send(send(app, "bundleURL"), "path")),
				Executable: goString(send(send(app, "executableURL"), "path")),
			})
		}
	})
	return running, err
}

// copyWindowInfo is CGWindowListCopyWindowInfo, whose CFArray is an NSArray too.
var copyWindowInfo = sync.OnceValue(func() (function func(options, relativeTo uint32) objc.ID) {
	purego.RegisterLibFunc(&function, purego.RTLD_DEFAULT, "CGWindowListCopyWindowInfo")
	return function
})

// WindowList implements macos.Workspace.
func (Workspace) WindowList() (list []byte, err error) {
	const onScreenOnly, withoutDesktop, binaryFormat = 1 << 0, 1 << 4, uint(200)
	err = inPool(func() {
		windows := copyWindowInfo()(onScreenOnly|withoutDesktop, 0)
		if windows == 0 {
			return
		}
		defer send(windows, "release")
		data := send(class("NSPropertyListSerialization"), "dataWithPropertyList:format:options:error:", windows, binaryFormat, uint(0), uintptr(0))
		list = bytes.Clone(unsafe.Slice((*byte)(get[unsafe.Pointer](data, "bytes")), get[uint](data, "length")))
	})
	return list, err
}

// Activate implements macos.Workspace.
func (Workspace) Activate(pid int) bool {
	const allWindows, ignoringOtherApps = 1 << 0, 1 << 1
	return ask(pid, "activateWithOptions:", uint(allWindows|ignoringOtherApps))
}

// Terminate implements macos.Workspace. It is the Quit of the app's menu, and the app may decline.
func (Workspace) Terminate(pid int) bool { return ask(pid, "terminate") }

func ask(pid int, selector string, args ...any) (sent bool) {
	return inPool(func() {
		sent = get[bool](send(class("NSRunningApplication"), "runningApplicationWithProcessIdentifier:", int32(pid)), selector, args...)
	}) == nil && sent
}

// Open implements macos.Workspace.
func (Workspace) Open(ctx context.Context, bundle string, env []string) (int, error) {
	var pid int
	done := make(chan error, 1)
	if err := inPool(func() {
		// An exception would end the process, and a nil path raises one.
		path := nsString(bundle)
		if path == 0 || bundle == "" {
			done <- errors.New("its path is not valid text")
			return
		}
		configuration := send(class("NSWorkspaceOpenConfiguration"), "configuration")
		send(configuration, "setEnvironment:", dictionary(env))
		// An error dialog would hold back the answer until the owner dismissed it.
		send(configuration, "setPromptsUserIfNeeded:", false)
		// By default a running copy from another folder would do, such as the release for its beta.
		send(configuration, "setAllowsRunningApplicationSubstitution:", false)
		// The workspace keeps a copy of the block, and calls it on a queue of its own.
		handler := objc.NewBlock(func(_ objc.Block, app, failure objc.ID) {
			if app == 0 {
				done <- errors.New(cmp.Or(goString(send(failure, "localizedDescription")), "macOS gave no reason"))
				return
			}
			pid = int(get[int32](app, "processIdentifier"))
			done <- nil
		})
		defer handler.Release()
		send(shared(), "openApplicationAtURL:configuration:completionHandler:", send(class("NSURL"), "fileURLWithPath:", path), configuration, handler)
	}); err != nil {
		return 0, err
	}
	select {
	case err := <-done:
		return pid, err
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func dictionary(env []string) objc.ID {
	variables := send(class("NSMutableDictionary"), "dictionary")
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		// launchd gives each app its own of these, and ours would pass it off as Deskhand or as our terminal.
		if name == "__CFBundleIdentifier" || strings.HasPrefix(name, "XPC_") {
			continue
		}
		if key, object := nsString(name), nsString(value); key != 0 && object != 0 {
			send(variables, "setObject:forKey:", object, key)
		}
	}
	return variables
}

// Languages implements macos.Workspace.
func (Workspace) Languages() (tags []string) {
	_ = inPool(func() { // Without AppKit, names stay untranslated.
		for _, tag := range elements(send(class("NSLocale"), "preferredLanguages")) {
			tags = append(tags, goString(tag))
		}
	})
	return tags
}

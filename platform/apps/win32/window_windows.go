package win32

import (
	"sync"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"
)

type window windows.HWND

const (
	styleMinimised = 0x20000000
	styleDisabled  = 0x08000000

	extraToolWindow = 0x00000080
	extraAppWindow  = 0x00040000
	extraNoActivate = 0x08000000

	// frameClass is that of the frames which one host process draws for all Store apps, and contentClass that of an app within.
	frameClass   = "ApplicationFrameWindow"
	contentClass = "Windows.UI.Core.CoreWindow"
)

// collector is made once, because Go never frees a callback.
var collector = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(w window, found *[]window) uintptr {
		*found = append(*found, w)
		return 1
	})
})

// topLevel returns the windows from front to back.
// It avoids the wrapper in x/sys, which leaves found on a stack that the callback may move.
func topLevel() (found []window) {
	call(enumWindows, collector(), uintptr(unsafe.Pointer(&found)))
	return found
}

func (w window) children() (found []window) {
	call(enumChildWindows, uintptr(w), collector(), uintptr(unsafe.Pointer(&found)))
	return found
}

func (w window) visible() bool { return windows.IsWindowVisible(windows.HWND(w)) }

func (w window) has(style uintptr) bool {
	const gwlStyle = ^uintptr(15)
	return call(getWindowLong, uintptr(w), gwlStyle)&style != 0
}

func (w window) owner() window {
	const gwOwner = 4
	return window(call(getWindow, uintptr(w), gwOwner))
}

func (w window) ids() (thread, pid uint32) {
	thread, _ = windows.GetWindowThreadProcessId(windows.HWND(w), &pid)
	return thread, pid
}

func (w window) class() string {
	var name [257]uint16
	_, _ = windows.GetClassName(windows.HWND(w), &name[0], int32(len(name))) // A window that has gone has none.
	return windows.UTF16ToString(name[:])
}

// title sends no message, so a hung window cannot hold it up.
func (w window) title() string {
	var text [1024]uint16
	call(internalGetWindowText, uintptr(w), uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)))
	return windows.UTF16ToString(text[:])
}

func (w window) appModelID() string {
	var store *ole.IUnknown
	call(shGetPropertyStoreForWindow, uintptr(w), uintptr(unsafe.Pointer(ole.NewGUID(iPropertyStore))), uintptr(unsafe.Pointer(&store)))
	return appModelID(store)
}

// standsAlone tells whether the window is shown, and is no tool, no dialog and not taken off the taskbar.
func (w window) standsAlone() bool {
	if !w.visible() {
		return false
	}
	const gwlExStyle = ^uintptr(19)
	extra := call(getWindowLong, uintptr(w), gwlExStyle)
	if extra&extraAppWindow == 0 && (extra&(extraToolWindow|extraNoActivate) != 0 || w.owner().visible()) {
		return false
	}
	return call(getProp, uintptr(w), uintptr(unsafe.Pointer(wide("ITaskList_Deleted")))) == 0
}

// cloaked is true of a suspended Store app, which is as good as closed, and of the windows of other virtual desktops.
func (w window) cloaked() bool {
	var reason uint32
	err := windows.DwmGetWindowAttribute(windows.HWND(w), windows.DWMWA_CLOAKED, unsafe.Pointer(&reason), uint32(unsafe.Sizeof(reason)))
	return err == nil && reason != 0
}

func (w window) onAnotherDesktop() bool {
	desktops, err := ole.CreateInstance(ole.NewGUID(classVirtualDesktops), ole.NewGUID(iVirtualDesktops))
	if err != nil {
		return false
	}
	defer desktops.Release()
	var here int32
	var desktop ole.GUID
	return method(desktops, desktopsIsOnCurrent, uintptr(w), uintptr(unsafe.Pointer(&here))) && here == 0 &&
		method(desktops, desktopsGetWindowDesktop, uintptr(w), uintptr(unsafe.Pointer(&desktop))) && desktop != ole.GUID{}
}

// contentPID is that of the Store app in a frame. A minimised one leaves its frame, and gives 0.
func (w window) contentPID() uint32 {
	for _, child := range w.children() {
		if child.class() == contentClass {
			_, pid := child.ids()
			return pid
		}
	}
	return 0
}

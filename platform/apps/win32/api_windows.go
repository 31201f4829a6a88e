package win32

import (
	"context"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"
)

// What x/sys/windows lacks. Nothing is loaded before its first call.
var (
	user32                   = windows.NewLazySystemDLL("user32.dll")
	attachThreadInput        = user32.NewProc("AttachThreadInput")
	enumChildWindows         = user32.NewProc("EnumChildWindows")
	enumWindows              = user32.NewProc("EnumWindows")
	getLastActivePopup       = user32.NewProc("GetLastActivePopup")
	getMessage               = user32.NewProc("GetMessageW")
	getProcessWindowStation  = user32.NewProc("GetProcessWindowStation")
	getProp                  = user32.NewProc("GetPropW")
	getUserObjectInformation = user32.NewProc("GetUserObjectInformationW")
	getWindow                = user32.NewProc("GetWindow")
	getWindowLong            = user32.NewProc("GetWindowLongW")
	internalGetWindowText    = user32.NewProc("InternalGetWindowText")
	isHungAppWindow          = user32.NewProc("IsHungAppWindow")
	killTimer                = user32.NewProc("KillTimer")
	mouseEvent               = user32.NewProc("mouse_event")
	postMessage              = user32.NewProc("PostMessageW")
	postThreadMessage        = user32.NewProc("PostThreadMessageW")
	setForegroundWindow      = user32.NewProc("SetForegroundWindow")
	setTimer                 = user32.NewProc("SetTimer")
	setWinEventHook          = user32.NewProc("SetWinEventHook")
	showWindowAsync          = user32.NewProc("ShowWindowAsync")
	unhookWinEvent           = user32.NewProc("UnhookWinEvent")

	shell32                     = windows.NewLazySystemDLL("shell32.dll")
	shCreateItemFromParsingName = shell32.NewProc("SHCreateItemFromParsingName")
	shGetPropertyStoreForWindow = shell32.NewProc("SHGetPropertyStoreForWindow")
	shellExecuteEx              = shell32.NewProc("ShellExecuteExW")

	getApplicationUserModelID = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetApplicationUserModelId")
	propVariantClear          = windows.NewLazySystemDLL("ole32.dll").NewProc("PropVariantClear")
)

// Class and interface IDs.
const (
	classShellLink        = "{00021401-0000-0000-C000-000000000046}"
	classVirtualDesktops  = "{AA509086-5CA9-4C25-8F95-589D3C07B48A}"
	handlerEnumItems      = "{94F60519-2850-4924-AA5A-D15E84868039}"
	iEnumShellItems       = "{70629033-E363-4A28-A567-0DB78006E6D7}"
	iPersistFile          = "{0000010B-0000-0000-C000-000000000046}"
	iPropertyStore        = "{886D8EEB-8CF2-4446-8D02-CDBA1DBDCF99}"
	iShellItem            = "{43826D1E-E718-42EE-BC55-A1E261C37BFE}"
	iShellLink            = "{000214F9-0000-0000-C000-000000000046}"
	iShellLinkDataList    = "{45E2B4AE-B1C3-11D0-B92F-00A0C90312E1}"
	iVirtualDesktops      = "{A5CD92FF-29BE-454C-8D04-D82879FB3F1B}"
	propertiesOfAppModels = "{9F4C2855-9F79-4B39-A8D0-E1D42DE1D5F3}"
)

// The places of methods in their interfaces' tables.
const (
	queryInterface           = 0
	enumNext                 = 3
	persistLoad              = 5
	storeGetValue            = 5
	itemBindToHandler        = 3
	itemGetDisplayName       = 5
	linkGetPath              = 3
	linkGetWorkingDirectory  = 8
	linkDataGetFlags         = 6
	linkGetArguments         = 10
	desktopsIsOnCurrent      = 3
	desktopsGetWindowDesktop = 4
)

// call is for a function whose result says all, so that the thread's last error means nothing.
//
//go:uintptrescapes
func call(function *windows.LazyProc, args ...uintptr) uintptr {
	result, _, _ := function.Call(args...)
	return result
}

// method calls a COM method, and tells whether it returned S_OK.
//
//go:uintptrescapes
func method(object *ole.IUnknown, place int, args ...uintptr) bool {
	table := unsafe.Slice((*uintptr)(unsafe.Pointer(object.RawVTable)), place+1)
	result, _, _ := syscall.SyscallN(table[place], append([]uintptr{uintptr(unsafe.Pointer(object))}, args...)...)
	return uint32(result) == 0
}

// as returns another interface of the object, or nil.
func as(object *ole.IUnknown, id string) (other *ole.IUnknown) {
	method(object, queryInterface, uintptr(unsafe.Pointer(ole.NewGUID(id))), uintptr(unsafe.Pointer(&other)))
	return other
}

// COM's kinds of apartment. The shell wants the first, which costs a hidden window each time that it is entered.
const (
	shellApartment  = windows.COINIT_APARTMENTTHREADED | windows.COINIT_DISABLE_OLE1DDE
	sharedApartment = windows.COINIT_MULTITHREADED
)

// enter makes the thread ready for COM, within onOneThread.
func enter(apartment uint32) (leave func()) {
	if err := windows.CoInitializeEx(0, apartment); err == nil || err == syscall.Errno(windows.S_FALSE) { //nolint:errorlint // A bare result code.
		return windows.CoUninitialize
	}
	return func() {} // The thread is in an apartment that is not ours to close.
}

// onOneThread runs work on a thread that it keeps throughout. It returns when ctx ends, even if another program keeps work waiting.
func onOneThread[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, nothing T
	if err := ctx.Err(); err != nil {
		return nothing, err
	}
	done := make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nothing, ctx.Err()
	}
}

// appModelID reads the ID by which the taskbar groups windows from a property store, and releases the store.
func appModelID(store *ole.IUnknown) string {
	if store == nil {
		return ""
	}
	defer store.Release()
	key := struct {
		set ole.GUID
		id  uint32
	}{*ole.NewGUID(propertiesOfAppModels), 5}
	var value struct {
		kind ole.VT
		_    [3]uint16
		text *uint16
		_    uintptr
	}
	if !method(store, storeGetValue, uintptr(unsafe.Pointer(&key)), uintptr(unsafe.Pointer(&value))) {
		return ""
	}
	id := ""
	if value.kind == ole.VT_LPWSTR || value.kind == ole.VT_BSTR {
		id = windows.UTF16PtrToString(value.text)
	}
	call(propVariantClear, uintptr(unsafe.Pointer(&value)))
	return id
}

// wide is for text that came from Windows or from this package, and so holds no NUL.
func wide(text string) *uint16 {
	pointer, _ := windows.UTF16PtrFromString(text)
	return pointer
}

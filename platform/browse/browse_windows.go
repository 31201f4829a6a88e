package browse

import (
	"runtime"
	"unsafe"

	"github.com/pkg/browser"
	"golang.org/x/sys/windows"
)

func open(link string) error {
	// With no handler, the shell would offer the Store and report success.
	if _, err := check(); err != nil {
		return err
	}
	// A handler may be a COM object, which belongs to a thread. The child ends soon, so the thread is never given back.
	runtime.LockOSThread()
	if err := windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE); err != nil {
		return notOpened(err)
	}
	return notOpened(browser.OpenURL(link))
}

func check() (string, error) {
	const isProtocol, command, friendlyAppName = 0x1000, 1, 4
	query := windows.NewLazySystemDLL("shlwapi.dll").NewProc("AssocQueryStringW")
	// A browser from the Store has a name and no command; an old one may have only a command.
	for _, wanted := range []uintptr{friendlyAppName, command} {
		var text [1024]uint16
		size := uint32(len(text))
		failure, _, _ := query.Call(isProtocol, wanted, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("https"))), 0,
			uintptr(unsafe.Pointer(&text[0])), uintptr(unsafe.Pointer(&size)))
		if uint32(failure) == 0 {
			return windows.UTF16ToString(text[:]), nil
		}
	}
	return "", noBrowser("Windows has no default browser.")
}

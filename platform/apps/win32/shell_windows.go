package win32

import (
	"strings"
	"time"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	appsFolder = `shell:AppsFolder`

	// Kinds of a shell item's name.
	nameToShow   = 0
	nameInFolder = 0x80018001
)

// shellItem returns nil for a name that the shell does not know.
func shellItem(name string) (item *ole.IUnknown) {
	call(shCreateItemFromParsingName, uintptr(unsafe.Pointer(wide(name))), 0, uintptr(unsafe.Pointer(ole.NewGUID(iShellItem))), uintptr(unsafe.Pointer(&item)))
	return item
}

func itemName(item *ole.IUnknown, kind uintptr) string {
	var name *uint16
	if !method(item, itemGetDisplayName, kind, uintptr(unsafe.Pointer(&name))) {
		return ""
	}
	defer windows.CoTaskMemFree(unsafe.Pointer(name))
	return windows.UTF16PtrToString(name)
}

// readShortcut reports false for a file that is no shortcut, or is damaged.
func readShortcut(path string) (s shortcut, ok bool) {
	link, err := ole.CreateInstance(ole.NewGUID(classShellLink), ole.NewGUID(iShellLink))
	if err != nil {
		return s, false
	}
	defer link.Release()
	file := as(link, iPersistFile)
	if file == nil {
		return s, false
	}
	defer file.Release()
	if !method(file, persistLoad, uintptr(unsafe.Pointer(wide(path))), 0) {
		return s, false
	}
	var text [2048]uint16
	if method(link, linkGetPath, uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)), 0, 0) {
		s.target = windows.UTF16ToString(text[:])
	}
	if method(link, linkGetArguments, uintptr(unsafe.Pointer(&text[0])), uintptr(len(text))) {
		s.arguments = strings.TrimSpace(windows.UTF16ToString(text[:]))
	}
	if method(link, linkGetWorkingDirectory, uintptr(unsafe.Pointer(&text[0])), uintptr(len(text))) {
		s.folder = windows.UTF16ToString(text[:])
	}
	if data := as(link, iShellLinkDataList); data != nil {
		defer data.Release()
		method(data, linkDataGetFlags, uintptr(unsafe.Pointer(&s.flags)))
	}
	s.appModelID = appModelID(as(link, iPropertyStore))
	if item := shellItem(path); item != nil {
		defer item.Release()
		s.localName = strings.TrimSuffix(itemName(item, nameToShow), ".lnk")
	}
	return s, true
}

// readPackaged returns the apps that have no shortcut file: those from the Store, and many of Windows's own.
func readPackaged() (found []packaged) {
	folder := shellItem(appsFolder)
	if folder == nil {
		return nil
	}
	defer folder.Release()
	var items *ole.IUnknown
	if !method(folder, itemBindToHandler, 0, uintptr(unsafe.Pointer(ole.NewGUID(handlerEnumItems))),
		uintptr(unsafe.Pointer(ole.NewGUID(iEnumShellItems))), uintptr(unsafe.Pointer(&items))) {
		return nil
	}
	defer items.Release()
	var item *ole.IUnknown
	for method(items, enumNext, 1, uintptr(unsafe.Pointer(&item)), 0) {
		if id := itemName(item, nameInFolder); isPackagedID(id) {
			found = append(found, packaged{id: id, name: itemName(item, nameToShow)})
		}
		item.Release()
	}
	return found
}

// packagesChanged tells when a package was last installed or removed. Asking the shell takes a good part of a second.
func packagesChanged() time.Time {
	const packages = `Software\Classes\Local Settings\Software\Microsoft\Windows\CurrentVersion\AppModel\Repository\Packages`
	key, err := registry.OpenKey(registry.CURRENT_USER, packages, registry.QUERY_VALUE)
	if err != nil {
		return time.Time{}
	}
	defer key.Close()
	info, err := key.Stat()
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

package win32

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// process is what tells a running app. What Windows will not reveal is empty.
type process struct {
	program string
	// packagedID is the app model ID of an app from the Store.
	packagedID string
}

func inspect(pid uint32) (p process) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return p
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // It was only read.
	var text [2048]uint16
	size := uint32(len(text))
	if windows.QueryFullProcessImageName(handle, 0, &text[0], &size) == nil {
		p.program = windows.UTF16ToString(text[:size])
	}
	size = uint32(len(text))
	if getApplicationUserModelID.Find() == nil &&
		uint32(call(getApplicationUserModelID, uintptr(handle), uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&text[0])))) == 0 {
		p.packagedID = windows.UTF16ToString(text[:])
	}
	return p
}

// programName is the name that Task Manager shows for a program.
func programName(program string) string { return cmp.Or(fileDescription(program), stem(program)) }

func fileDescription(program string) string {
	size, err := windows.GetFileVersionInfoSize(program, nil)
	if err != nil {
		return ""
	}
	block := unsafe.Pointer(&make([]byte, size)[0])
	var translation *[2]uint16
	if windows.GetFileVersionInfo(program, 0, size, block) != nil ||
		windows.VerQueryValue(block, `\VarFileInfo\Translation`, unsafe.Pointer(&translation), &size) != nil || size < 4 {
		return ""
	}
	var text *uint16
	path := fmt.Sprintf(`\StringFileInfo\%04x%04x\FileDescription`, translation[0], translation[1])
	if windows.VerQueryValue(block, path, unsafe.Pointer(&text), &size) != nil || size == 0 {
		return ""
	}
	return strings.TrimSpace(windows.UTF16PtrToString(text))
}

func stem(path string) string {
	_, name := filepath.Split(path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

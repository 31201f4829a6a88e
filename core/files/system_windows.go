package files

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// noWait is not needed, since pipes do not lie in folders.
const noWait = 0

// heldOpen tells whether a rename may have failed only because someone has one of its files open.
func heldOpen(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

func openEntries(folder *os.Root) (*os.File, error) { return folder.Open(".") }

func entryInfo(_ *os.Root, entry fs.DirEntry) (fs.FileInfo, error) { return entry.Info() }

// inherit gives a new file the access list of the one that it will replace, where the disk keeps such lists.
func inherit(fresh *os.File, old file) error {
	security, err := windows.GetSecurityInfo(windows.Handle(old.Fd()), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || security == nil {
		return nil //nolint:nilerr // There is none to keep.
	}
	var what windows.SECURITY_INFORMATION = windows.DACL_SECURITY_INFORMATION
	if control, _, _ := security.Control(); control&windows.SE_DACL_PROTECTED != 0 {
		what |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	if list, _, err := security.DACL(); err == nil && list != nil {
		// A share may let its users write files and not their lists. The folder's list then applies.
		_ = windows.SetNamedSecurityInfo(fresh.Name(), windows.SE_FILE_OBJECT, what, nil, nil, list, nil)
	}
	return nil
}

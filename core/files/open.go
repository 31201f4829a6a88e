// Package files lists, reads and changes files inside an agent's approved folders.
//
// Each Prepare function checks the request and its path, and changes nothing. What it returns does the work, and checks
// the file itself, since the disk may have changed in between. With DryRun, Prepare makes those checks too.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"deskhand/core/action"
	"deskhand/core/policy"
)

var (
	errIsFolder  = errors.New("it is a folder")
	errNotFolder = errors.New("a file stands where the path needs a folder")
	errSpecial   = errors.New("it is a pipe, a socket or a device")
	errChanged   = errors.New("another program changed it meanwhile")
)

// openFolder opens the folder at rel, and follows no link on the way. By itself os.Root follows one that stays inside,
// and so could be led into .git or a read-only folder.
func openFolder(place policy.Place, rel string, create bool) (*os.Root, error) {
	folder, err := place.OpenRoot()
	if err != nil || rel == "." {
		return folder, err
	}
	for name := range strings.SplitSeq(rel, string(filepath.Separator)) {
		child, err := openChild(folder, name, create)
		_ = folder.Close()
		if err != nil {
			return nil, err
		}
		folder = child
	}
	return folder, nil
}

func openChild(parent *os.Root, name string, create bool) (*os.Root, error) {
	seen, err := parent.Lstat(name)
	if create && errors.Is(err, fs.ErrNotExist) {
		if err = parent.Mkdir(name, 0o777); err == nil || errors.Is(err, fs.ErrExist) {
			seen, err = parent.Lstat(name)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case seen.Mode()&fs.ModeSymlink != 0:
		return nil, policy.ErrMoved
	case !seen.IsDir():
		return nil, errNotFolder
	}
	child, err := enter(parent, name)
	if err != nil {
		return nil, err
	}
	if opened, err := child.Stat("."); err != nil || !os.SameFile(seen, opened) {
		_ = child.Close()
		return nil, policy.ErrMoved
	}
	return child, nil
}

// enter opens a folder. The dot makes it fail on a FIFO, where it would wait.
func enter(parent *os.Root, name string) (*os.Root, error) { return parent.OpenRoot(name + "/.") }

// slot is a name in an open folder, where a file is or will be.
type slot struct {
	folder *os.Root
	name   string
}

func openSlot(place policy.Place, makeParents bool) (slot, error) {
	folder, err := openFolder(place, filepath.Dir(place.Rel), makeParents)
	return slot{folder, filepath.Base(place.Rel)}, err
}

func (s slot) close() { _ = s.folder.Close() }

// file is an open regular file, and what it was like when it was opened.
type file struct {
	*os.File
	info fs.FileInfo
}

// open opens the regular file in the slot. It looks first, because merely opening a device can set it off.
func (s slot) open(flag int) (file, error) {
	seen, err := s.folder.Lstat(s.name)
	if err != nil {
		return file{}, err
	}
	return s.openSeen(seen, flag)
}

func (s slot) openSeen(seen fs.FileInfo, flag int) (file, error) {
	if err := regular(seen); err != nil {
		return file{}, err
	}
	f, err := s.folder.OpenFile(s.name, flag|noWait, 0)
	if err != nil {
		return file{}, err
	}
	opened, err := f.Stat()
	if err == nil {
		err = regular(opened)
	}
	// A reader may as well have the version that was saved just now.
	if err == nil && flag != os.O_RDONLY && !os.SameFile(seen, opened) {
		err = errChanged
	}
	if err != nil {
		_ = f.Close()
		return file{}, err
	}
	return file{f, opened}, nil
}

func openFile(place policy.Place, flag int) (file, error) {
	s, err := openSlot(place, false)
	if err != nil {
		return file{}, err
	}
	defer s.close()
	return s.open(flag)
}

// openToRead leaves the whole path to os.Root, which takes a third of the system calls. Unless that leads to the very
// file that was checked, the walk from folder to folder decides.
func openToRead(place policy.Place) (file, error) {
	root, err := place.OpenRoot()
	if err != nil {
		return file{}, err
	}
	defer root.Close()
	if seen := place.Seen(); seen != nil {
		if f, err := (slot{root, place.Rel}).openSeen(seen, os.O_RDONLY); err == nil {
			if os.SameFile(seen, f.info) {
				return f, nil
			}
			_ = f.Close()
		}
	}
	return openFile(place, os.O_RDONLY)
}

func regular(info fs.FileInfo) error {
	switch {
	case info.Mode().IsRegular():
		return nil
	case info.IsDir():
		return errIsFolder
	case info.Mode()&fs.ModeSymlink != 0:
		return policy.ErrMoved
	}
	return errSpecial
}

// explain says, of the path as the agent gave it, what went wrong and what to do.
func explain(path string, err error) error {
	if err == nil || errors.As(err, new(*action.Error)) || errors.Is(err, policy.ErrMoved) {
		return err
	}
	code, advice := action.Failed, "Nothing was changed. Try again once that is mended, or tell the owner."
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return action.Errorf(action.NotFound, "there is no %.300q. See what there is with fs.list.", path)
	case errors.Is(err, fs.ErrExist):
		return action.Errorf(action.Conflict, `%.300q exists already. Pass mode "overwrite" or "append", or change it with fs.edit.`, path)
	case errors.Is(err, errChanged):
		code, advice = action.Conflict, "Read it, and try again."
	case errors.Is(err, errIsFolder):
		code, advice = action.InvalidArguments, "Name a file, or see what it holds with fs.list."
	case errors.Is(err, errSpecial), errors.Is(err, errNotFolder), errors.Is(err, syscall.ENAMETOOLONG):
		code, advice = action.InvalidArguments, "Name another path."
	case errors.Is(err, fs.ErrPermission):
		code, advice = action.PermissionDenied, "The system refuses it to the owner too. Ask the owner to check its permissions."
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return action.Errorf(code, "%.300q cannot be used: %s. %s", path, strings.TrimSuffix(err.Error(), "."), advice)
}

//go:build unix

package files

import (
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// noWait keeps open from waiting on a FIFO, and from adopting a terminal.
const noWait = unix.O_NONBLOCK | unix.O_NOCTTY

func heldOpen(error) bool { return false }

// openEntries opens a folder for ReadDir. A file that came from an os.Root would stat every entry, which takes
// several times as long as reading the names, so this is a plain file for the same descriptor.
func openEntries(folder *os.Root) (*os.File, error) {
	f, err := folder.OpenFile(".", os.O_RDONLY|noWait, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), f.Name()), nil
}

// entryInfo does not ask the entry, which would look itself up by its full path.
func entryInfo(folder *os.Root, entry fs.DirEntry) (fs.FileInfo, error) {
	return folder.Lstat(entry.Name())
}

// inherit gives a new file the mode of the one that it will replace and, as far as the system allows, its owner,
// its group and its extended attributes, which on Linux hold its access list.
func inherit(fresh *os.File, old file) error {
	mode := old.info.Mode()
	if stat, ok := old.info.Sys().(*syscall.Stat_t); ok {
		if fresh.Chown(int(stat.Uid), -1) != nil {
			mode &^= fs.ModeSetuid
		}
		if fresh.Chown(-1, int(stat.Gid)) != nil {
			mode &^= fs.ModeSetgid | 0o070&^(mode<<3) // Another group gets no more than everyone had.
		}
	}
	from, to := int(old.Fd()), int(fresh.Fd())
	buffer := make([]byte, 64<<10)
	if n, err := unix.Flistxattr(from, buffer); err == nil {
		for name := range strings.SplitSeq(string(buffer[:n]), "\x00") {
			if n, err := unix.Fgetxattr(from, name, buffer); err == nil && name != "security.capability" {
				_ = unix.Fsetxattr(to, name, buffer[:n], 0)
			}
		}
	}
	if info, err := fresh.Stat(); err == nil && info.Mode() == mode {
		return nil // A disk without modes refuses even to set the one that it shows.
	}
	return fresh.Chmod(mode)
}

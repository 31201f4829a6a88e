package connect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"
)

const (
	byteOrderMark = "\ufeff"
	backupSuffix  = ".deskhand-backup"
	// Claude Code has kept its conversations in its file, so a real one can be large.
	maxFileBytes = 256 << 20
)

// stored is a file as it was found.
type stored struct {
	content string
	mode    fs.FileMode
	exists  bool
}

func (c Client) read() (stored, error) {
	if c.File == "" {
		return stored{}, fmt.Errorf("the settings of %s cannot be found, since the home folder is unknown. Set HOME, or USERPROFILE and APPDATA on Windows", c.Name)
	}
	info, err := os.Stat(c.File)
	if errors.Is(err, fs.ErrNotExist) {
		return stored{mode: 0o600}, nil
	}
	var data []byte
	if err == nil {
		if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
			return stored{}, fmt.Errorf("%s is not a plain file of at most %d MiB. Move it away, and try again", c.File, maxFileBytes>>20)
		}
		data, err = os.ReadFile(c.File)
	}
	if err != nil {
		return stored{}, fmt.Errorf("the settings of %s cannot be read: %w. Make the file readable, and try again", c.Name, err)
	}
	content := string(data)
	if strings.Contains(content[:min(len(content), 4)], "\x00") {
		return stored{}, fmt.Errorf("%s is saved as UTF-16 or UTF-32, and %s reads UTF-8. Nothing was changed. Save it as UTF-8, and try again", c.File, c.Name)
	}
	return stored{content: content, mode: info.Mode().Perm(), exists: true}, nil
}

func (s stored) text() string { return strings.TrimPrefix(s.content, byteOrderMark) }

func (c Client) open() (*config, error) {
	found, err := c.read()
	if err != nil {
		return nil, err
	}
	return c.parse(found.text())
}

// edit reads the file afresh and writes it at once, since a running client writes it too.
func (c Client) edit(change func(*config) error) (Result, error) {
	result := Result{File: c.File}
	found, err := c.read()
	if err != nil {
		return result, err
	}
	file, err := c.parse(found.text())
	if err == nil {
		err = change(file)
	}
	if err != nil || file.text == found.text() {
		return result, err
	}
	if found.exists {
		// It is private and beside the link, not its target: the file may hold secrets, and the target may be in a repository.
		result.Backup = c.File + backupSuffix
		err = atomicwriter.WriteFile(result.Backup, []byte(found.content), 0o600)
	}
	if err == nil {
		mark := strings.TrimSuffix(found.content, found.text())
		err = writeThroughLinks(c.File, []byte(mark+file.text), found.mode)
	}
	if err != nil {
		return result, fmt.Errorf("%s cannot be written, and is as it was: %w. Make its folder writable, or add the entry by hand with --print", c.File, err)
	}
	result.Changed = true
	return result, nil
}

// writeThroughLinks replaces the file that path leads to, which need not exist yet.
// A loop of links has already failed to be read.
func writeThroughLinks(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	target, err := os.Readlink(path)
	if err != nil {
		return atomicwriter.WriteFile(path, data, mode)
	}
	if !filepath.IsAbs(target) {
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return err
		}
		target = filepath.Join(folder, target)
	}
	return writeThroughLinks(target, data, mode)
}

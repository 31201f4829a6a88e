package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Layout names the folders that the rules refer to.
type Layout struct {
	// Home is the owner's home folder, and Data is Deskhand's own.
	Home, Data string
	// Scratch holds one folder for each agent that has no approved one.
	Scratch string
}

// Folders resolves one agent's paths.
type Folders struct {
	layout             Layout
	approved, readOnly []string
	scratch            bool
}

// Folders returns the agent's view of the disk.
func (l Layout) Folders(a Agent) Folders {
	f := Folders{layout: l, approved: a.Folders, readOnly: a.ReadFolders, scratch: len(a.Folders) == 0}
	if f.scratch {
		f.approved = []string{filepath.Join(l.Scratch, a.Name)}
	}
	return f
}

// Start is where the agent's commands and relative paths start.
func (f Folders) Start() string { return f.approved[0] }

// Place is a path inside a granted folder, with every link followed.
type Place struct {
	// Root is the nearest granted folder that holds the path, and Rel leads from there: "." for the folder itself.
	Root, Rel string
	ReadOnly  bool
}

// Path is the full path.
func (p Place) Path() string { return filepath.Join(p.Root, p.Rel) }

// Dir resolves a folder that a command is to start in or take tools from. A relative path starts at from,
// or at Start if that is empty.
func (f Folders) Dir(from, path string) (string, error) {
	place, err := f.place(from, path, nil)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(place.Path())
	if err != nil {
		return "", fmt.Errorf("the folder %q cannot be used: %w. Name one that exists", path, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return "", invalidf("%q is a file. Name a folder.", path)
	}
	return place.Path(), nil
}

// File resolves a path for a file action. The path need not exist.
func (f Folders) File(path string) (Place, error) {
	place, err := f.place("", path, f.readOnly)
	if err != nil {
		return Place{}, err
	}
	// A granted folder may be a link that has been pointed elsewhere since the grant.
	return place, f.layout.checkForFiles(place.Root)
}

func (f Folders) place(from, path string, readOnly []string) (Place, error) {
	if strings.ContainsRune(path, 0) {
		return Place{}, invalidf("the path %q holds a NUL character. Leave it out.", path)
	}
	if f.scratch {
		if err := os.MkdirAll(f.Start(), 0o700); err != nil {
			return Place{}, fmt.Errorf("the scratch folder cannot be made: %v. Ask the owner to approve a folder", err) //nolint:errorlint // Its cause says nothing of the caller's path.
		}
	}
	if from == "" {
		from = f.Start()
	}
	resolved, err := resolve(absolute(f.layout.Home, from, path), maxLinks)
	if err != nil {
		return Place{}, fmt.Errorf("the path %.300q cannot be followed: %w. Check it, and the links on its way", path, err)
	}
	granted := slices.Concat(readOnly, f.approved) // Of a folder that is in both lists, read-only wins.
	root, which := nearest(resolved, granted)
	if which < 0 {
		if _, err := os.Stat(from); err != nil && !filepath.IsAbs(path) {
			return Place{}, fmt.Errorf("the approved folder %q cannot be used: %w. Give a full path, or ask the owner to approve another", from, errors.Unwrap(err))
		}
		return Place{}, deniedf("%.300q leads outside this agent's approved folders (%s). Use a path inside one, or ask the owner to approve its folder.",
			path, strings.Join(granted, ", "))
	}
	rel, err := filepath.Rel(root, resolved)
	return Place{Root: root, Rel: rel, ReadOnly: which < len(readOnly)}, err
}

// Absolute makes a full path of one that the owner typed, where "~" is the home folder.
func Absolute(home, from, path string) string { return filepath.Clean(absolute(home, from, path)) }

// absolute leaves ".." in place, since after a link it does not undo the name before it.
func absolute(home, from, path string) string {
	switch {
	case path == "~" || (len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1])):
		return home + path[1:]
	case filepath.IsAbs(path):
		return path
	case path != "" && os.IsPathSeparator(path[0]): // On Windows, the root of the current drive.
		return filepath.VolumeName(from) + path
	}
	return from + string(filepath.Separator) + path
}

const maxLinks = 40

// resolve follows every link in a full path, as far as the path exists. A link to nothing is followed too,
// since a write would go where it points.
func resolve(path string, links int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.ENOTDIR) {
		return resolved, err
	}
	dir, name := filepath.Split(strings.TrimRightFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator }))
	if name == "" {
		return filepath.Clean(path), nil
	}
	if dir, err = resolve(dir, links); err != nil {
		return "", err
	}
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil //nolint:nilerr // It is no link.
	}
	if links == 0 {
		return "", errors.New("too many links")
	}
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target
	}
	return resolve(target, links-1)
}

// nearest returns the deepest of a resolved path's ancestors, itself included, that is one of folders, and
// which one, or -1. It compares files and not names, which differ by letter case and by links.
func nearest(path string, folders []string) (string, int) {
	infos := make([]fs.FileInfo, len(folders))
	for i, folder := range folders {
		infos[i], _ = os.Stat(folder)
	}
	for {
		if here, err := os.Stat(path); err == nil {
			if i := slices.IndexFunc(infos, func(info fs.FileInfo) bool { return info != nil && os.SameFile(info, here) }); i >= 0 {
				return path, i
			}
		}
		parent := filepath.Dir(path)
		if parent == path {
			return "", -1
		}
		path = parent
	}
}

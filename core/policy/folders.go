package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	// Root is a granted folder that holds the path, and Rel leads from there: "." for the folder itself.
	Root, Rel string

	route    route
	root     route
	readOnly bool
}

// Path is the full path.
func (p Place) Path() string { return p.route.end().path }

// Seen describes what was at the path when it was checked. It is nil if nothing was.
func (p Place) Seen() fs.FileInfo { return p.route.end().info }

// ErrMoved says that a path no longer leads where it did when it was checked.
const ErrMoved = DeniedError("a folder or file on the path was replaced while the call ran, so it was not followed. Try again.")

// OpenRoot opens Root, if that is still the folder that was checked. Rel held no link then, so a caller follows none.
func (p Place) OpenRoot() (*os.Root, error) {
	// The dot makes it fail on a FIFO, where it would wait.
	root, err := os.OpenRoot(p.Root + string(filepath.Separator) + ".")
	if err != nil {
		return nil, err
	}
	if info, err := root.Stat("."); err != nil || !p.root.end().is(step{info: info}) {
		_ = root.Close()
		return nil, ErrMoved
	}
	return root, nil
}

// Dir resolves a folder that a command is to start in or take tools from. A relative path starts at from,
// or at Start if that is empty.
func (f Folders) Dir(from, path string) (string, error) {
	place, err := f.place(from, path, nil)
	if err != nil {
		return "", err
	}
	info := place.Seen()
	if info == nil { // The route does not say why.
		if info, err = os.Stat(place.Path()); err != nil {
			return "", fmt.Errorf("the folder %.300q cannot be used: %w. Name one that exists", path, errors.Unwrap(err))
		}
	}
	if !info.IsDir() {
		return "", invalidf("%.300q is a file. Name a folder.", path)
	}
	return place.Path(), nil
}

// File resolves a path to read or list. The path need not exist.
func (f Folders) File(path string) (Place, error) {
	place, err := f.place("", path, f.readOnly)
	if err != nil {
		return Place{}, err
	}
	// A granted folder may be a link that has been pointed elsewhere since the grant.
	if err := f.layout.checkForFiles(place.root); err != nil {
		return Place{}, err
	}
	return place, nil
}

// FileToChange resolves a path to write or edit. The path need not exist.
func (f Folders) FileToChange(path string) (Place, error) {
	place, err := f.File(path)
	switch {
	case err != nil:
		return Place{}, err
	case place.readOnly:
		return Place{}, deniedf("%.300q is in a folder that this agent may only read. Write elsewhere, or ask the owner to approve that folder.", path)
	case place.route.entersGit():
		return Place{}, deniedf("%.300q leads into a repository's .git folder, whose settings and hooks run as programs. "+
			"Change it with git itself, or ask the owner to.", path)
	}
	return place, nil
}

const maxPathBytes = 4096

func (f Folders) place(from, path string, readOnly []string) (Place, error) {
	if strings.ContainsRune(path, 0) {
		return Place{}, invalidf("the path %.300q holds a NUL character. Leave it out.", path)
	}
	if len(path) > maxPathBytes {
		return Place{}, invalidf("the path takes %d bytes, and may take %d. Pass a shorter one.", len(path), maxPathBytes)
	}
	if f.scratch {
		if err := os.MkdirAll(f.Start(), 0o700); err != nil {
			return Place{}, fmt.Errorf("the scratch folder cannot be made: %v. Ask the owner to approve a folder", err) //nolint:errorlint // Its cause says nothing of the caller's path.
		}
	}
	if from == "" {
		from = f.Start()
	}
	full, granted := absolute(f.layout.Home, from, path), survey(f.approved, readOnly)
	if granted.reach(filepath.VolumeName(full)) {
		r, err := granted.follow(full)
		if place, ok := granted.place(r); ok && err == nil {
			return place, nil
		} else if ok {
			return Place{}, invalidf("the path %.300q cannot be followed: %v. Name another.", path, err)
		}
	}
	if _, err := os.Stat(from); err != nil && strings.HasPrefix(full, from) {
		return Place{}, fmt.Errorf("the approved folder %q cannot be used: %w. Ask the owner to restore it, or to approve another", from, errors.Unwrap(err))
	}
	return Place{}, deniedf("%.300q leads outside this agent's approved folders (%s). Use a path inside one, or ask the owner to approve its folder.",
		path, strings.Join(slices.Concat(f.approved, readOnly), ", "))
}

package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskhand/core/action"
	"deskhand/core/policy"
)

// How many entries a listing has if the call does not say, and at most.
const (
	DefaultEntries = 200
	MaxEntries     = 10_000
)

// List asks for what a folder holds, or for what matches Glob below it.
type List struct {
	Path, Glob string
	// Sort is "size" or "modified" for the greatest first. Anything else goes by name.
	Sort  string
	Limit int
}

// Listing is the first entries in order, and the number of all.
type Listing struct {
	Entries   []Entry `json:"entries"`
	Total     int     `json:"total"`
	Truncated bool    `json:"truncated"`
	// Unreadable counts what could not be looked into, and so is missing from the total.
	Unreadable int `json:"unreadable,omitzero"`
}

// Entry is a file, a folder, a link or something other.
type Entry struct {
	// Path can be passed to another action as it is. It is relative if it lies where relative paths start.
	Path     string `json:"path"`
	Type     string `json:"type"`
	Size     int64  `json:"size"`
	Modified string `json:"modified"`
}

// PrepareList checks a listing, and returns the work.
func PrepareList(folders policy.Folders, l List) (func(context.Context) (Listing, error), error) {
	if l.Limit > MaxEntries {
		return nil, action.Errorf(action.InvalidArguments, "limit is %d. Pass %d or less, and narrow the listing with glob.", l.Limit, MaxEntries)
	}
	base, g, err := parseGlob(l.Glob)
	if err != nil {
		return nil, err
	}
	place, err := folders.File(l.Path)
	if err != nil {
		return nil, err
	}
	info, err := stat(place)
	if err == nil && l.Glob != "" && !info.IsDir() {
		err = errNotFolder
	}
	if err != nil {
		return nil, explain(l.Path, err)
	}
	if base != "." {
		if place, err = folders.File(place.Path() + "/" + base); err != nil {
			return nil, err
		}
	}
	shown := shownPath(folders, place)
	return func(ctx context.Context) (Listing, error) {
		w := walk{glob: g, limit: cmp.Or(l.Limit, DefaultEntries), sort: l.Sort}
		if !info.IsDir() {
			w.total, w.kept = 1, []found{{shown, w.rank(info), info}}
			return w.listing(""), nil
		}
		folder, err := openFolder(place, place.Rel, false)
		if err == nil {
			defer folder.Close()
			err = w.search(ctx, folder, "", 0)
		} else if base != "." && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNotFolder)) {
			err = nil // A glob that matches nothing.
		}
		return w.listing(strings.TrimPrefix(shown+"/", "./")), explain(l.Path, err)
	}, nil
}

func stat(place policy.Place) (fs.FileInfo, error) {
	s, err := openSlot(place, false)
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.folder.Lstat(s.name)
}

func shownPath(folders policy.Folders, place policy.Place) string {
	if start, err := folders.File("."); err == nil {
		if rel, err := filepath.Rel(start.Path(), place.Path()); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return filepath.ToSlash(place.Path())
}

type found struct {
	path string
	rank int64
	info fs.FileInfo
}

func inOrder(a, b found) int {
	return cmp.Or(cmp.Compare(b.rank, a.rank), strings.Compare(a.path, b.path))
}

// walk searches a tree, and holds at most twice its limit of what it finds.
type walk struct {
	glob  glob
	sort  string
	limit int

	kept []found
	// full says that kept starts with limit entries in order, so that whatever comes after those can be dropped.
	full              bool
	total, unreadable int
}

// search follows no link, so it cannot leave the folder or go round in a circle.
func (w *walk) search(ctx context.Context, folder *os.Root, prefix string, depth int) error {
	f, err := openEntries(folder)
	if err != nil {
		return err
	}
	defer f.Close()
	for {
		entries, err := f.ReadDir(256)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, entry := range entries {
			if w.glob.matches(prefix, entry.Name()) {
				w.note(w.add(folder, prefix, entry))
			}
			if entry.IsDir() && w.glob.enters(entry.Name(), depth) {
				w.note(w.descend(ctx, folder, prefix, entry.Name(), depth))
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
	}
}

func (w *walk) descend(ctx context.Context, parent *os.Root, prefix, name string, depth int) error {
	folder, err := enter(parent, name)
	if err != nil {
		return err
	}
	defer folder.Close()
	return w.search(ctx, folder, prefix+name+"/", depth+1)
}

// note counts what could not be seen, unless it is simply gone.
func (w *walk) note(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.unreadable++
	}
}

func (w *walk) add(folder *os.Root, prefix string, entry fs.DirEntry) error {
	f := found{path: prefix + entry.Name()}
	// By name, most entries are out of the running before they cost a stat.
	if byName := w.sort != "size" && w.sort != "modified"; !byName || w.admits(f) {
		var err error
		if f.info, err = entryInfo(folder, entry); err != nil {
			return err
		}
		if f.rank = w.rank(f.info); w.admits(f) {
			w.kept = append(w.kept, f)
		}
	}
	if w.total++; len(w.kept) == 2*w.limit {
		w.cut()
	}
	return nil
}

func (w *walk) admits(f found) bool { return !w.full || inOrder(f, w.kept[w.limit-1]) < 0 }

func (w *walk) rank(info fs.FileInfo) int64 {
	switch w.sort {
	case "size":
		return sizeOf(info)
	case "modified":
		return info.ModTime().UnixMicro()
	}
	return 0
}

func (w *walk) cut() {
	slices.SortFunc(w.kept, inOrder)
	if w.full = len(w.kept) >= w.limit; w.full {
		w.kept = w.kept[:w.limit]
	}
}

func (w *walk) listing(prefix string) Listing {
	w.cut()
	entries := make([]Entry, len(w.kept))
	for i, f := range w.kept {
		path := strings.ToValidUTF8(prefix+f.path, "\ufffd")
		if strings.HasPrefix(path, "~/") || path == "~" {
			path = "./" + path // Or it would mean the home folder.
		}
		entries[i] = Entry{Path: path, Type: typeOf(f.info), Size: sizeOf(f.info), Modified: f.info.ModTime().UTC().Format(time.RFC3339)}
	}
	return Listing{Entries: entries, Total: w.total, Truncated: w.total > len(entries), Unreadable: w.unreadable}
}

func typeOf(info fs.FileInfo) string {
	switch {
	case info.Mode().IsRegular():
		return "file"
	case info.IsDir():
		return "directory"
	case info.Mode()&fs.ModeSymlink != 0:
		return "link"
	}
	return "other"
}

// sizeOf is zero for all but a file, since a folder's own size says nothing of what it holds.
func sizeOf(info fs.FileInfo) int64 {
	if !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

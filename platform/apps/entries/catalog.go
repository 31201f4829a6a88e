//go:build linux

package entries

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"deskhand/platform/apps/adapter"
	"deskhand/platform/proc"
)

const extension = ".desktop"

// Catalog is an adapter.Catalog.
type Catalog struct {
	env func() []string

	mu   sync.Mutex
	last *scan
}

// New returns the catalog of the owner whose environment env gives, and does no I/O.
func New(env func() []string) *Catalog { return &Catalog{env: env} }

// Entries implements adapter.Catalog.
func (c *Catalog) Entries(context.Context) ([]adapter.Entry, error) { return c.current().list, nil }

// Close stops watching for new apps, until the next call.
func (c *Catalog) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forget()
	return nil
}

func (c *Catalog) forget() {
	if c.last != nil {
		c.last.changes.close()
		c.last = nil
	}
}

func (c *Catalog) current() *scan {
	env := c.env()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == nil || !slices.Equal(env, c.last.owner.env) || c.last.changes.happened() {
		c.forget()
		c.last = &scan{owner: newOwner(env), changes: newChanges(), byID: map[string]*entry{}}
		for _, folder := range c.last.owner.folders {
			c.last.readFolder(folder, "", nil)
		}
	}
	return c.last
}

// scan is one reading of all the entries.
type scan struct {
	owner   owner
	changes *changes
	list    []adapter.Entry
	// byID has nil for an id whose first file is no app, which still masks the later ones.
	byID map[string]*entry
}

// readFolder reads a folder and those below it, whose names become a prefix of the id.
func (s *scan) readFolder(folder, prefix string, parents []os.FileInfo) {
	info := s.changes.watchFolder(folder)
	if info == nil || slices.ContainsFunc(parents, func(parent os.FileInfo) bool { return os.SameFile(parent, info) }) {
		return
	}
	items, _ := os.ReadDir(folder) // The launcher, too, does without what it may not read.
	for _, item := range items {
		path, isLink := filepath.Join(folder, item.Name()), item.Type() == fs.ModeSymlink
		if id, ok := strings.CutSuffix(item.Name(), extension); ok && !item.IsDir() {
			if isLink {
				s.changes.watch(path)
			}
			s.readFile(prefix+id, path)
		} else if item.IsDir() || isLink {
			s.readFolder(path, prefix+item.Name()+"-", append(parents, info))
		}
	}
}

func (s *scan) readFile(id, path string) {
	if _, masked := s.byID[id]; masked {
		return
	}
	g := readGroup(path, "Desktop Entry")
	if g == nil {
		return
	}
	s.byID[id] = nil
	if e, ok := newEntry(id, path, g, s.owner); ok && s.has(g.text("TryExec")) {
		s.byID[id] = &e
		s.list = append(s.list, e.Entry)
	}
}

// has applies TryExec, and watches wherever the program could come or go.
func (s *scan) has(program string) bool {
	if program == "" {
		return true
	}
	folders := filepath.SplitList(proc.Getenv(s.owner.env, "PATH"))
	if filepath.IsAbs(program) {
		folders = []string{filepath.Dir(program)}
	}
	for _, folder := range folders {
		s.changes.watchFolder(folder)
	}
	_, err := findProgram(program, "/", s.owner.env)
	return err == nil
}

package win32

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"deskhand/platform/apps/adapter"
)

// Catalog is the installed side of the desktop: the Start menu's shortcuts, and packaged apps. Its zero value is ready for use.
type Catalog struct {
	// folders replaces the Start menu's own, in tests.
	folders []string

	mu           sync.Mutex
	alarms       alarms
	files        []file
	shortcuts    map[file]shortcut
	packaged     []packaged
	packagedRead time.Time
	entries      []adapter.Entry
	starts       map[string]start
}

// file is one version of a shortcut's file.
type file struct {
	folder, path   string
	size, modified int64
	hidden         bool
}

// Entries implements adapter.Catalog. It looks through the folders after a change, and reads only the files that differ.
func (c *Catalog) Entries(ctx context.Context) ([]adapter.Entry, error) {
	return onOneThread(ctx, func() ([]adapter.Entry, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if shortcuts, packages := c.refreshShortcuts(), c.refreshPackaged(); shortcuts || packages {
			c.rebuild()
		}
		return c.entries, nil
	})
}

// Close lets go of the folders.
func (c *Catalog) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.alarms.close()
	return nil
}

func (c *Catalog) refreshShortcuts() (changed bool) {
	if c.folders == nil {
		// The owner's own come first, and win over everyone's.
		for _, id := range []*windows.KNOWNFOLDERID{windows.FOLDERID_Programs, windows.FOLDERID_CommonPrograms} {
			if folder, err := windows.KnownFolderPath(id, windows.KF_FLAG_DONT_VERIFY); err == nil {
				c.folders = append(c.folders, filepath.Dir(folder))
			}
		}
	}
	files := c.files
	if !c.alarms.quiet() {
		files = nil
		c.alarms.close()
		for _, folder := range c.folders {
			files = append(files, c.findShortcuts(folder)...)
		}
	} else if len(c.shortcuts) == len(files) {
		return false
	}
	defer enter(shellApartment)()
	shortcuts := make(map[file]shortcut, len(files))
	for _, f := range files {
		s, ok := c.shortcuts[f]
		if !ok {
			s, ok = readShortcut(filepath.Join(f.folder, f.path))
		}
		// One that could not be read, as while an installer holds it, is tried again next time.
		if ok {
			shortcuts[f] = s
		}
	}
	changed = !maps.Equal(shortcuts, c.shortcuts)
	c.files, c.shortcuts = files, shortcuts
	return changed
}

// findShortcuts passes over what it may not read, as the Start menu does.
func (c *Catalog) findShortcuts(folder string) (found []file) {
	c.alarms.set(folder)
	_ = filepath.WalkDir(folder+`\`, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.EqualFold(filepath.Ext(path), ".lnk") {
			return nil //nolint:nilerr // See above.
		}
		if info, err := entry.Info(); err == nil {
			attributes := info.Sys().(*syscall.Win32FileAttributeData).FileAttributes
			found = append(found, file{
				folder: folder, path: path[len(folder)+1:], size: info.Size(), modified: info.ModTime().UnixNano(),
				hidden: attributes&windows.FILE_ATTRIBUTE_HIDDEN != 0,
			})
		}
		return nil
	})
	return found
}

func (c *Catalog) refreshPackaged() (changed bool) {
	// The shell learns of a package some time after it is registered.
	const settling = 30 * time.Second
	if c.packagedRead.After(packagesChanged().Add(settling)) {
		return false
	}
	defer enter(shellApartment)()
	before := c.packaged
	c.packagedRead, c.packaged = time.Now(), readPackaged()
	return !slices.Equal(before, c.packaged)
}

func (c *Catalog) rebuild() {
	c.entries, c.starts = nil, map[string]start{}
	ids, shown := map[string]bool{}, map[shortcut]bool{}
	add := func(e adapter.Entry, s start) {
		if id := strings.ToLower(e.ID); !ids[id] {
			ids[id] = true
			c.entries, c.starts[e.ID] = append(c.entries, e), s
		}
	}
	for _, p := range c.packaged {
		add(p.entry(), start{name: appsFolder + `\` + p.id})
	}
	for _, f := range c.files {
		s, path := c.shortcuts[f], strings.TrimPrefix(f.path, `Programs\`)
		// The same shortcut in a second folder, or one to a packaged app, would make the name ambiguous.
		if !f.hidden && s.offered(path) && !shown[s] && !ids[strings.ToLower(s.appModelID)] {
			shown[s] = true
			add(s.entry(path), start{name: filepath.Join(f.folder, f.path), shortcut: s})
		}
	}
}

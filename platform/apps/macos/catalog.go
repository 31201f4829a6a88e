package macos

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"deskhand/platform/apps/adapter"
)

// deepest is how many folders down an app is looked for, as in /Applications/Maker/Suite/App.app.
const deepest = 2

func appFolders() []string {
	folders := []string{
		"/Applications", "/System/Applications",
		"/System/Library/CoreServices/Applications", "/System/Library/CoreServices/Finder.app",
	}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, "Applications"))
	}
	return folders
}

type catalog struct {
	workspace Workspace
	folders   []string

	mu      sync.Mutex
	bundles []bundle
	read    map[bundle]adapter.Entry
	entries []adapter.Entry
}

// Entries looks through the folders each time, and reads only the bundles that have changed.
func (c *catalog) Entries(context.Context) ([]adapter.Entry, error) {
	var bundles []bundle
	for _, folder := range c.folders {
		bundles = findBundles(bundles, folder, deepest)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.Equal(bundles, c.bundles) {
		return c.entries, nil
	}
	languages := c.workspace.Languages()
	read, taken := map[bundle]adapter.Entry{}, map[string]bool{}
	var entries []adapter.Entry
	for _, b := range bundles {
		e, known := c.read[b]
		if !known {
			e = b.entry(languages)
		}
		if read[b] = e; e.ID == "" {
			continue
		}
		// A beta may share its ID with the release.
		for id, n := e.ID, 2; taken[e.ID]; n++ {
			e.ID = fmt.Sprintf("%s-%d", id, n)
		}
		entries, taken[e.ID] = append(entries, e), true
	}
	c.bundles, c.read, c.entries = bundles, read, entries
	return entries, nil
}

// findBundles passes over what it may not read, as Launchpad does. It never looks inside an app, where the helpers are.
func findBundles(found []bundle, path string, depth int) []bundle {
	if isApp(path) {
		if b, ok := statBundle(path); ok {
			found = append(found, b)
		}
		return found
	}
	if depth < 0 {
		return found
	}
	children, _ := os.ReadDir(path)
	for _, child := range children {
		if !child.Type().IsRegular() && !strings.HasPrefix(child.Name(), ".") {
			found = findBundles(found, filepath.Join(path, child.Name()), depth-1)
		}
	}
	return found
}

func isApp(path string) bool { return strings.EqualFold(filepath.Ext(path), ".app") }

func (c *catalog) Launch(ctx context.Context, e adapter.Entry, env []string) (adapter.Launch, error) {
	// An entry's first key is its bundle's path.
	pid, err := c.workspace.Open(ctx, e.Keys[0], env)
	if err != nil || pid <= 0 {
		return adapter.Launch{}, err
	}
	return adapter.Launch{PID: pid, Exited: c.workspace.Follow(pid)}, nil
}

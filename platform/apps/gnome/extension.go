package gnome

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/moby/sys/atomicwriter"

	"deskhand"
	"deskhand/platform/apps/wayland/session"
)

var (
	//go:embed extension/windows.js
	body string
	//go:embed extension/script.js
	scriptEntry string
	//go:embed extension/module.js
	moduleEntry string
)

// Versions of the Shell. It refuses an extension that does not list its own, and has no way to say "and later".
const (
	firstScript = 42
	firstModule = 45
	lastListed  = 99
)

func uuid() string { return "windows@" + deskhand.App().ID }

// extension holds the content of the extension's files, by name.
type extension map[string][]byte

// extensionFor returns the extension for a version of the Shell, such as 43.9 or 48.rc.
func extensionFor(version string) (extension, error) {
	var major int
	if _, err := fmt.Sscanf(version, "%d", &major); err != nil || major < firstScript {
		return nil, unavailable(fmt.Sprintf("Deskhand has no extension for GNOME Shell %q.", version),
			fmt.Sprintf("Use GNOME %d or later, or choose GNOME on Xorg at the login screen.", firstScript))
	}
	entry, first, last := moduleEntry, firstModule, lastListed
	if major < firstModule {
		entry, first, last = scriptEntry, firstScript, firstModule-1
	}
	var versions []string
	for v := first; v <= last; v++ {
		versions = append(versions, strconv.Itoa(v))
	}
	metadata, err := json.Marshal(map[string]any{
		"uuid":          uuid(),
		"name":          deskhand.App().Name,
		"description":   "Lets Deskhand, and other programs that run with your full rights, list, activate and close windows.",
		"shell-version": versions,
	})
	return extension{"metadata.json": metadata, "extension.js": []byte(body + entry)}, err
}

func folder(env session.Env) string {
	data := env.Get("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		data = filepath.Join(env.Get("HOME"), ".local", "share")
	}
	return filepath.Join(data, "gnome-shell", "extensions", uuid())
}

func (e extension) installed(env session.Env) bool {
	for name, content := range e {
		if saved, err := os.ReadFile(filepath.Join(folder(env), name)); err != nil || !bytes.Equal(saved, content) {
			return false
		}
	}
	return true
}

func (e extension) write(env session.Env) error {
	dir := folder(env)
	if !filepath.IsAbs(dir) {
		return fmt.Errorf("HOME is %q, which is no full path", env.Get("HOME"))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, content := range e {
		if err := atomicwriter.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

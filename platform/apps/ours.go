package apps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"deskhand"
	"deskhand/platform/apps/adapter"
)

// ourNames holds what Deskhand goes by: its name and ID, and its programs, of which this one may have been renamed.
var ourNames = sync.OnceValue(func() []string {
	app := deskhand.App()
	names := []string{fold(app.ID), fold(app.Name), fold(app.Name + "-tray")}
	if path, err := os.Executable(); err == nil {
		names = append(names, bareName(filepath.Base(path)))
	}
	return names
})

// bareName reduces a key that is a program, in any adapter's spelling, to the program's name.
func bareName(key string) string {
	return strings.TrimSuffix(fold(key[strings.LastIndexAny(key, `/\:`)+1:]), ".exe")
}

func isOurKey(key string) bool { return slices.Contains(ourNames(), bareName(key)) }

func isOurName(name string) bool { return slices.Contains(ourNames(), fold(strings.TrimSpace(name))) }

// isOurs tells whether the app is Deskhand, in whose window an agent could otherwise hide or fake what the owner sees.
func (a *App) isOurs() bool {
	return isOurName(a.ID) || isOurName(a.Name) ||
		a.entry != nil && slices.ContainsFunc(a.entry.Keys, isOurKey) ||
		slices.ContainsFunc(a.handles, func(w adapter.Window) bool { return slices.ContainsFunc(w.Keys, isOurKey) })
}

func errOurs() *Error {
	return errorf(Protected, "No agent may open, activate or close %s. Ask the owner to do it.", deskhand.App().Name)
}

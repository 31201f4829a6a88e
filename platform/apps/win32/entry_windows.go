package win32

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/uninstaller"
)

// shortcut is what a .lnk file of the Start menu says.
type shortcut struct {
	localName, target, arguments, folder, appModelID string
	flags                                            uint32
}

// isPlain tells whether the shortcut says no more than which program to start, where, and with what arguments.
func (s shortcut) isPlain() bool {
	const byInstaller, asAdministrator, inCompatibilityMode = 0x1000, 0x2000, 0x20000
	return s.flags&(byInstaller|asAdministrator|inCompatibilityMode) == 0 && s.appModelID == "" &&
		strings.EqualFold(filepath.Ext(s.target), ".exe") && !strings.Contains(s.arguments+s.folder, "%")
}

// isApp is false for the manuals, web pages and folders that installers also put in the Start menu.
func (s shortcut) isApp() bool {
	if s.target == "" {
		return s.appModelID != ""
	}
	return slices.Contains([]string{".exe", ".msc", ".cmd", ".bat"}, strings.ToLower(filepath.Ext(s.target)))
}

// offered tells whether the shortcut at a path below the Programs folder is one that an agent may open.
// The others get no entry at all, not even a hidden one, whose keys could lay claim to the windows of the app itself.
func (s shortcut) offered(path string) bool {
	return s.isApp() && !strings.EqualFold(filepath.Dir(path), "Startup") &&
		!uninstaller.Mentioned(stem(path), s.localName, stem(s.target), s.arguments)
}

// entry describes the shortcut at a path below the Programs folder. On disk, Windows's own shortcuts have English names.
func (s shortcut) entry(path string) adapter.Entry {
	e := adapter.Entry{
		ID:         strings.ReplaceAll(path, `\`, "-"),
		Name:       cmp.Or(s.localName, stem(path)),
		OtherNames: []string{stem(path)},
		Keys:       present(s.appModelID),
	}
	// With arguments, the target may be a host for many apps, as a browser or cmd.exe is.
	if s.arguments == "" {
		e.OtherNames = present(stem(path), stem(s.target))
		e.Keys = present(s.appModelID, s.target)
	}
	// The name finds an app that its shortcut starts through a launcher or an updater.
	e.Keys = present(append(e.Keys, e.Name, stem(path))...)
	return e
}

// packaged is an app that Windows knows by an ID such as Microsoft.WindowsNotepad_8wekyb3d8bbwe!App.
type packaged struct{ id, name string }

func isPackagedID(id string) bool {
	family, _, found := strings.Cut(id, "!")
	return found && strings.Contains(family, "_") && !strings.ContainsAny(id, `\/:`)
}

func (p packaged) entry() adapter.Entry {
	e := adapter.Entry{ID: p.id, Name: cmp.Or(p.name, p.id), Keys: []string{p.id}}
	// The shell tells the name in the owner's language only, but Microsoft names its packages in English.
	name, _, _ := strings.Cut(p.id, "_")
	if name, ok := strings.CutPrefix(name, "Microsoft."); ok && strings.HasSuffix(p.id, "!App") {
		e.OtherNames = present(strings.TrimLeft(strings.TrimPrefix(name, "Windows"), "."))
	}
	return e
}

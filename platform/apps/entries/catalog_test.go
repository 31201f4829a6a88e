//go:build linux

package entries

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"deskhand/platform/apps/adapter"
	"deskhand/test/desktop"
)

const user = ".local/share/applications/"

// fixture is a session whose system folder is under its home too.
type fixture struct {
	*desktop.Session
	catalog *Catalog
	t       *testing.T
}

func newFixture(t *testing.T) fixture {
	s := desktop.NewSession(t)
	s.Setenv("XDG_DATA_DIRS", filepath.Join(s.Home, "system"))
	s.Setenv("PATH", filepath.Join(s.Home, "bin")+":"+s.Getenv("PATH"))
	f := fixture{s, New(s.Env), t}
	t.Cleanup(func() { _ = f.catalog.Close() })
	return f
}

func app(name string, lines ...string) string {
	return "[Desktop Entry]\nType=Application\nExec=true\nName=" + name + "\n" + strings.Join(lines, "\n") + "\n"
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) entries() []adapter.Entry {
	list, err := f.catalog.Entries(f.t.Context())
	f.must(err)
	return list
}

// want checks an entry's name, which is in brackets for a hidden one and empty for none.
func (f fixture) want(id, name string) {
	f.t.Helper()
	var got string
	for _, e := range f.entries() {
		if e.ID == id && e.Hidden {
			got += "(" + e.Name + ")"
		} else if e.ID == id {
			got += e.Name
		}
	}
	if got != name {
		f.t.Errorf("%s is %q, want %q", id, got, name)
	}
}

func TestWhichEntriesCount(t *testing.T) {
	f := newFixture(t)
	f.Setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
	for id, c := range map[string]struct{ content, want string }{
		"plain":      {app("A"), "A"},
		"no-display": {app("A", "NoDisplay=true"), "(A)"},
		"displayed":  {app("A", "NoDisplay=false"), "A"},
		"deleted":    {app("A", "Hidden=true"), ""},
		"only-here":  {app("A", "OnlyShowIn=KDE;GNOME;"), "A"},
		"only-there": {app("A", "OnlyShowIn=KDE;"), "(A)"},
		"not-here":   {app("A", "NotShowIn=GNOME;"), "(A)"},
		"not-there":  {app("A", "NotShowIn=KDE;"), "A"},
		"first-wins": {app("A", "NotShowIn=ubuntu;", "OnlyShowIn=GNOME;"), "(A)"},
		"tried":      {app("A", "TryExec=sh"), "A"},
		"tried-gone": {app("A", "TryExec=/no/such/program"), ""},
		"link":       {app("A", "Type=Link"), ""},
		"no-exec":    {app("A", "Exec="), ""},
		"bus-only":   {app("A", "Exec=", "DBusActivatable=true"), "A"},
		"remover":    {app("Uninstall A"), "(Uninstall A)"},
		"actions":    {app("A", "[Desktop Action new]", "Name=B", "NoDisplay=true"), "A"},
		"comment":    {app("A", "#NoDisplay=true"), "A"},
		"literal":    {app(`"C#"; a\sb\\`), `"C#"; a b\`},
		"windows":    {"\uFEFF" + strings.ReplaceAll(app("記事本", "NoDisplay = true "), "\n", "\r\n"), "(記事本)"},
		"damaged":    {app("A\xff"), "A\uFFFD"},
		"huge":       {app("A", strings.Repeat("#", largestFile)), ""},
	} {
		f.WriteFile(user+id+extension, c.content)
		f.want(id, c.want)
	}
}

func TestFolders(t *testing.T) {
	f := newFixture(t)
	for _, id := range []string{"kept", "changed", "removed", "wine/Programs/deep"} {
		f.WriteFile("system/applications/"+id+extension, app("System"))
	}
	f.WriteFile(user+"changed.desktop", app("User"))
	f.WriteFile(user+"removed.desktop", "[Desktop Entry]\nHidden=true\n")
	f.WriteFile(".local/share/flatpak/exports/share/applications/org.example.Flat.desktop", app("Flatpak"))
	f.must(syscall.Mkfifo(filepath.Join(f.Home, user, "kept.desktop"), 0o600))
	f.must(os.Symlink(".", filepath.Join(f.Home, user, "loop")))
	for id, name := range map[string]string{
		"kept": "System", "changed": "User", "removed": "", "wine-Programs-deep": "System", "org.example.Flat": "Flatpak", "loop-changed": "",
	} {
		f.want(id, name)
	}
}

func TestLocalisedNames(t *testing.T) {
	f := newFixture(t)
	f.WriteFile(user+"a.desktop", app("Plain", "Name[sr]=sr", "Name[sr_RS]=sr_RS", "Name[sr@latin]=sr@latin", "Name[zh_TW]=記事本"))
	for locale, want := range map[string]string{
		"sr_RS.UTF-8@latin": "sr_RS", "sr_ME@latin": "sr@latin", "sr_ME": "sr", "zh_TW.UTF-8": "記事本", "zh_CN.UTF-8": "Plain", "C": "Plain",
	} {
		f.Setenv("LC_MESSAGES", locale)
		f.want("a", want)
	}
	f.Setenv("LC_MESSAGES", "sr")
	f.Setenv("LANGUAGE", "fr:zh_TW")
	f.want("a", "記事本")
	if names := f.entries()[0].OtherNames; !slices.Contains(names, "Plain") {
		t.Errorf("the other names are %q", names)
	}
}

// messages is an MO file that translates "Files".
const messages = "\xde\x12\x04\x95\x00\x00\x00\x00\x01\x00\x00\x00\x1c\x00\x00\x00\x24\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x05\x00\x00\x00\x2c\x00\x00\x00" + "\x06\x00\x00\x00\x32\x00\x00\x00" + "Files\x00檔案\x00"

func TestNamesFromALanguagePack(t *testing.T) {
	f := newFixture(t)
	f.Setenv("LANG", "zh_TW.UTF-8")
	f.WriteFile("system/locale-langpack/zh_TW/LC_MESSAGES/files.mo", messages)
	for name, want := range map[string]string{"Files": "檔案", "Other": "Other"} {
		f.WriteFile(user+"a.desktop", app(name, "X-Ubuntu-Gettext-Domain=files"))
		f.want("a", want)
	}
}

func FuzzTranslate(f *testing.F) {
	for length := range len(messages) {
		f.Add([]byte(messages[:length]))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if name := translate(file, "Files"); !utf8.ValidString(name) {
			t.Errorf("got %q", name)
		}
	})
}

func TestChangesShowInTheVeryNextCall(t *testing.T) {
	f := newFixture(t)
	f.want("a", "")
	path := f.WriteFile(user+"a.desktop", app("In a new folder"))
	f.want("a", "In a new folder")
	if before, after := f.entries(), f.entries(); &before[0] != &after[0] {
		t.Error("the entries were read again with no change")
	}
	f.WriteFile(user+"a.desktop", app("Edited in place"))
	f.want("a", "Edited in place")
	f.must(os.Remove(path))
	f.want("a", "")

	f.must(os.Symlink(filepath.Join(f.Home, "dotfiles/a"), path))
	f.want("a", "")
	f.WriteFile("dotfiles/a", app("Linked"))
	f.want("a", "Linked")
	f.WriteFile("dotfiles/a", app("Edited behind the link"))
	f.want("a", "Edited behind the link")

	f.WriteFile("bin/other", "")
	f.WriteFile(user+"b.desktop", app("Tried", "TryExec=late-program"))
	f.want("b", "")
	f.WriteFile("bin/late-program", "")
	f.want("b", "Tried")

	for _, generation := range []string{"first", "second"} {
		f.WriteFile(generation+"/applications/c.desktop", app(generation))
		f.must(os.Symlink(generation, filepath.Join(f.Home, "next")))
		f.must(os.Rename(filepath.Join(f.Home, "next"), filepath.Join(f.Home, "system")))
		f.want("c", generation)
	}
}

package win32

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/platform/apps/adapter"
	"deskhand/test/wine/owner"
)

type menu struct {
	*Catalog
	t *testing.T
}

// newMenu has an owner's and a common Start menu of its own.
func newMenu(t *testing.T) menu {
	c := &Catalog{folders: []string{t.TempDir(), t.TempDir()}}
	t.Cleanup(func() { must(t, c.Close()) })
	return menu{c, t}
}

func (m menu) add(folder int, path, target, arguments string) string {
	m.t.Helper()
	path = filepath.Join(m.folders[folder], "Programs", path+".lnk")
	must(m.t, owner.Shortcut(path, target, arguments))
	return path
}

// list leaves out the packaged apps of a real Windows.
func (m menu) list() []adapter.Entry {
	m.t.Helper()
	entries, err := m.Entries(m.t.Context())
	must(m.t, err)
	return entries[len(m.packaged):]
}

func system32(name string) string { return filepath.Join(os.Getenv("SystemRoot"), "system32", name) }

func TestOnlyAppsAreOffered(t *testing.T) {
	m, notepad := newMenu(t), system32("notepad.exe")
	m.add(0, `Accessories\記事本`, notepad, "")
	m.add(1, `Accessories\記事本`, system32("cmd.exe"), "")
	m.add(1, `Again\記事本`, notepad, "")
	m.add(1, "Prompt", system32("cmd.exe"), "/k")
	m.add(0, "Manual", `C:\Maker\manual.pdf`, "")
	m.add(0, "Folder", os.Getenv("SystemRoot"), "")
	m.add(0, "Uninstall Maker", notepad, "")
	m.add(0, "Poista", `C:\Maker\unins000.exe`, "")
	m.add(0, "Verwijderen", system32("msiexec.exe"), "/x {0}")
	m.add(0, `Startup\Helper`, `C:\Maker\helper.exe`, "")
	must(t, os.WriteFile(filepath.Join(m.folders[0], "Damaged.lnk"), []byte("L\x00"), 0o600))

	var got []string
	for _, e := range m.list() {
		got = append(got, strings.ToLower(fmt.Sprintln(e.ID, e.Name, e.OtherNames, e.Keys)))
	}
	if want := []string{
		"accessories-記事本.lnk 記事本 [記事本 notepad] [" + strings.ToLower(notepad) + " 記事本]\n",
		"prompt.lnk prompt [prompt] [prompt]\n",
	}; !slices.Equal(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestEntriesFollowTheStartMenu(t *testing.T) {
	m, cmd := newMenu(t), system32("cmd.exe")
	first := m.add(0, `Maker\Suite\First`, cmd, "")
	if before := m.list(); &before[0] != &m.list()[0] {
		t.Error("nothing changed, and the slice did")
	}
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() { m.add(0, `Maker\Suite\Second`, system32("notepad.exe"), "") }, "First/cmd Second/notepad"},
		{func() { must(t, os.Remove(first)) }, "Second/notepad"},
		{func() { m.add(0, `Maker\Suite\Second`, cmd, "") }, "Second/cmd"},
		{func() { m.add(1, `New\Third`, cmd, "") }, "Second/cmd Third/cmd"},
	} {
		step.change()
		await(t, &Windows{}, step.want, func() bool {
			var got []string
			for _, e := range m.list() {
				got = append(got, strings.Join(e.OtherNames, "/"))
			}
			return strings.Join(got, " ") == step.want
		})
	}
}

func TestWindowsOwnAppsKeepTheirEnglishNames(t *testing.T) {
	for _, e := range []adapter.Entry{
		shortcut{localName: "記事本", target: system32("x.exe")}.entry(`Accessories\Notepad.lnk`),
		packaged{id: "Microsoft.WindowsNotepad_8wekyb3d8bbwe!App", name: "記事本"}.entry(),
	} {
		if e.Name != "記事本" || !slices.Contains(e.OtherNames, "Notepad") {
			t.Errorf("got %+v", e)
		}
	}
	for id, want := range map[string]bool{"Maker.App_1!App": true, `{6D809377}\a_b!c.exe`: false, "https://example.com/a_b#!c": false, "Chrome": false} {
		if isPackagedID(id) != want {
			t.Errorf("isPackagedID(%q) is not %t", id, want)
		}
	}
}

func TestAProgramThatIsMissingOrDiesIsAnError(t *testing.T) {
	m := newMenu(t)
	m.add(0, "Dies", system32("cmd.exe"), "/c exit 3")
	m.add(0, "Missing", `C:\Maker\gone.exe`, "")
	entries := m.list()
	if _, err := m.Launch(t.Context(), entries[1], nil); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("a missing program gave %v", err)
	}
	launch, err := m.Launch(t.Context(), entries[0], os.Environ())
	must(t, err)
	select {
	case err := <-launch.Exited:
		if err == nil || !strings.Contains(err.Error(), "3") {
			t.Errorf("its end gave %v", err)
		}
	case <-time.After(time.Minute):
		t.Errorf("the end of %+v was not seen", launch)
	}
}

func TestAShortcutThatIsNotPlainIsOpenedItself(t *testing.T) {
	m, script := newMenu(t), filepath.Join(t.TempDir(), "app.cmd")
	must(t, os.WriteFile(script, []byte(`echo %1>"%~dp0ran"`), 0o600))
	m.add(0, "Script", script, "argument")
	_, err := m.Launch(t.Context(), m.list()[0], os.Environ())
	must(t, err)
	await(t, &Windows{}, "the script", func() bool {
		ran, _ := os.ReadFile(filepath.Join(filepath.Dir(script), "ran"))
		return strings.HasPrefix(string(ran), "argument")
	})
}

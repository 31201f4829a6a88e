package win32_test

import (
	"debug/pe"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"deskhand/platform/apps"
	"deskhand/platform/userenv"
	"deskhand/test/contract"
	"deskhand/test/wine/owner"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newApp copies the test binary, which TestMain then runs as an app, and marks it as a program with no console.
func newApp(t *testing.T, name string) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	image, err := os.ReadFile(self)
	must(t, err)
	const headerPointer, subsystemInHeader = 0x3C, 0x5C
	image[binary.LittleEndian.Uint32(image[headerPointer:])+subsystemInHeader] = pe.IMAGE_SUBSYSTEM_WINDOWS_GUI
	path := filepath.Join(t.TempDir(), "app-"+name+".exe")
	must(t, os.WriteFile(path, image, 0o700))
	return path
}

// It adds a folder to the real Start menu while it runs.
func TestContract(t *testing.T) {
	menu, err := owner.StartMenu()
	must(t, err)
	menu, err = os.MkdirTemp(menu, "Contract test ")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(menu)) })
	other := newApp(t, "other")
	for name, target := range map[string]string{
		"編輯器": newApp(t, "editor"), "Other App": other, "Uninstall Other App": other,
		"Crashes": newApp(t, "crashes"), "Missing": `C:\no\such\program.exe`,
	} {
		must(t, owner.Shortcut(filepath.Join(menu, name+".lnk"), target, ""))
	}
	docs := newApp(t, "docs")
	subject := apps.New(userenv.Own())
	t.Cleanup(func() { must(t, subject.Close()) })

	contract.Run(t, contract.Fixture{
		Desktop: subject, Adapter: "Windows",
		Editor: "編輯器", OtherNames: []string{"app-editor"}, Other: "Other App",
		Broken: []string{"Missing", "Crashes"},
		Hidden: []string{"Uninstall Other App"},
		View: func() (view []contract.Window) {
			for _, w := range owner.All() {
				view = append(view, contract.Window{Title: w.Title(), Active: w == owner.Front() && !w.Minimised()})
			}
			return view
		},
		OpenWindows: func(titles ...string) {
			app := exec.Command(docs, titles...)
			must(t, app.Start())
			t.Cleanup(func() { end(app.Process) })
		},
		Hide: map[string]func(string){"minimising": func(title string) { owner.Find(title).Minimise() }},
		Modify: func(title string) func() {
			window := owner.Find(title)
			window.SetTitle("*" + title)
			editor, err := os.FindProcess(window.PID())
			must(t, err)
			return func() { end(editor) }
		},
	})
}

func end(process *os.Process) {
	_ = process.Kill()
	_, _ = process.Wait()
}

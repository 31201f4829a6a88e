//go:build wide && linux

package contract_test

import (
	"syscall"
	"testing"

	"deskhand/platform/apps"
	"deskhand/test/contract"
	"deskhand/test/desktop"
)

func TestWideWayland(t *testing.T) {
	for _, kind := range desktop.Waylands() {
		t.Run(kind.Adapter, func(t *testing.T) { contract.Run(t, waylandFixture(t, kind)) })
	}
}

func waylandFixture(t *testing.T, kind desktop.WaylandKind) contract.Fixture {
	d := kind.Start(t)
	d.Setenv("LANGUAGE", "zh_TW")
	d.InstallApp("org.example.Editor", "Notepad", "Name[zh_TW]=記事本")
	d.InstallApp("org.example.Other", "Other App")
	d.InstallApp("org.example.Helper", "Helper", "NoDisplay=true")
	d.Install(desktop.Entry{ID: "missing", Name: "Missing", Exec: "no-such-program"})
	subject := apps.New(d.Env)
	t.Cleanup(func() { _ = subject.Close() })

	return contract.Fixture{
		Desktop: subject, Adapter: kind.Adapter,
		Editor: "記事本", OtherNames: []string{"Notepad"}, Other: "Other App",
		Broken: []string{"Missing"},
		Hidden: []string{"Helper"},
		View: func() (view []contract.Window) {
			for _, w := range d.Windows() {
				view = append(view, contract.Window{Title: w.Title, Active: w.Active})
			}
			return view
		},
		OpenWindows: func(titles ...string) { d.OpenWindows("org.example.Docs", titles...) },
		Hide: map[string]func(string){
			"minimising":        d.Minimize,
			"another workspace": func(string) { d.NextWorkspace() },
		},
		Modify: func(title string) func() {
			d.Modify(title)
			editor := d.WaitForWindow(title)
			return func() { _ = syscall.Kill(editor.PID, syscall.SIGKILL) }
		},
	}
}

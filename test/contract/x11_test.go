//go:build linux

package contract_test

import (
	"syscall"
	"testing"

	"deskhand/platform/apps"
	"deskhand/test/contract"
	"deskhand/test/desktop"
)

func TestX11(t *testing.T) {
	d := desktop.X11(t, desktop.WithoutNotifications)
	d.Setenv("LANGUAGE", "zh_TW")
	d.Install(desktop.Entry{ID: "org.xfce.mousepad", Name: "Notepad", Exec: "mousepad %U", Extra: []string{"Name[zh_TW]=記事本"}})
	d.Install(desktop.Entry{ID: "other", Name: "Other App", Exec: `xterm -class Other -T "other app" -e cat`, Extra: []string{"StartupWMClass=Other"}})
	d.Install(desktop.Entry{ID: "missing", Name: "Missing", Exec: "no-such-program"})
	d.Install(desktop.Entry{ID: "crashes", Name: "Crashes", Exec: `sh -c "kill -KILL 0"`})
	d.Install(desktop.Entry{ID: "helper", Name: "Helper", Exec: "xterm -e cat", Extra: []string{"NoDisplay=true"}})
	d.Install(desktop.Entry{ID: "remover", Name: "Uninstall Notepad", Exec: "xterm -e cat"})
	subject := apps.New(d.Env)
	t.Cleanup(func() { _ = subject.Close() })

	contract.Run(t, contract.Fixture{
		Desktop: subject, Adapter: "X11",
		Editor: "記事本", OtherNames: []string{"Notepad", "notepad"}, Other: "Other App",
		Broken: []string{"Missing", "Crashes"},
		Hidden: []string{"Helper", "Uninstall Notepad"},
		View: func() (view []contract.Window) {
			for _, w := range d.Windows() {
				view = append(view, contract.Window{Title: w.Title, Active: w.Active})
			}
			return view
		},
		OpenWindows: func(titles ...string) {
			for _, title := range titles {
				d.Start("xterm", "-class", "Docs", "-T", title, "-e", "cat")
			}
		},
		Hide: map[string]func(string){
			"minimising":        func(title string) { d.Output("xdotool", "windowminimize", d.WaitForWindow(title).ID) },
			"another workspace": func(title string) { d.Output("wmctrl", "-ir", d.WaitForWindow(title).ID, "-t", "2") },
		},
		Modify: func(title string) func() {
			d.Output("xdotool", "type", "unsaved")
			editor := d.WaitForWindow("*" + title)
			return func() { _ = syscall.Kill(editor.PID, syscall.SIGKILL) }
		},
	})
}

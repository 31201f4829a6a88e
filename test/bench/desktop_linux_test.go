package bench

import (
	"fmt"
	"slices"
	"testing"

	"github.com/godbus/dbus/v5"

	"deskhand/test/desktop"
	"deskhand/test/rig"
)

func trayDesktop(b *testing.B) *desktop.Xorg { return desktop.X11(b, desktop.WithoutNotifications) }

func BenchmarkApps(b *testing.B) {
	d := desktop.X11(b, desktop.WithoutPanel, desktop.WithoutNotifications)
	for _, name := range []string{"One", "Two", "Brief"} {
		d.Install(desktop.Entry{ID: name, Name: name, Exec: fmt.Sprintf("xterm -class %s -T %[1]s -e cat", name), Extra: []string{"StartupWMClass=" + name}})
	}
	f := newField(b, d.Env()...)
	on := func(w way, action, app string) func() {
		arguments := encode(rig.Args{"app": app})
		return func() { w.call(action, arguments) }
	}
	http := f.ways[0]
	on(http, "app.open", "One")()
	on(http, "app.open", "Two")()
	for i := range 18 {
		d.Start("xterm", "-T", fmt.Sprint("window ", i), "-e", "cat")
	}
	d.WaitFor("20 windows", func() bool { return len(d.Windows()) == 20 })

	b.Run("list-20-windows", func(b *testing.B) {
		compare(b, quick, append([]contender{f.direct("wmctrl -lp", "", "wmctrl", "-lp")}, f.calling("app.list", rig.Args{})...)...)
	})
	b.Run("activate", func(b *testing.B) {
		bare := f.direct("xdotool windowactivate --sync", "", "xdotool", "windowactivate", "--sync", d.WaitForWindow("One").ID)
		bare.before = on(http, "app.activate", "Two")
		compare(b, medium, append([]contender{bare}, f.each(func(w way) (_, _ func()) { return bare.before, on(w, "app.activate", "One") })...)...)
	})
	b.Run("close", func(b *testing.B) {
		compare(b, medium, f.each(func(w way) (_, _ func()) { return on(http, "app.open", "Brief"), on(w, "app.close", "Brief") })...)
	})
	b.Run("open", func(b *testing.B) {
		closeIt := func() {
			if slices.ContainsFunc(d.Windows(), func(w desktop.Window) bool { return w.Title == "Brief" }) {
				on(http, "app.close", "Brief")()
			}
		}
		defer closeIt()
		compare(b, medium, f.each(func(w way) (_, _ func()) { return closeIt, on(w, "app.open", "Brief") })...)
	})
}

func BenchmarkOpenURL(b *testing.B) {
	const link = "http://127.0.0.1/"
	d := desktop.X11(b, desktop.WithoutWindowManager, desktop.WithoutPanel, desktop.WithoutNotifications)
	d.Install(desktop.Entry{ID: "browser", Name: "Browser", Exec: "true %u"})
	d.WriteFile(".config/mimeapps.list", "[Default Applications]\nx-scheme-handler/http=browser.desktop\n")
	d.Setenv("BROWSER", "true")
	f := newField(b, d.Env()...)
	compare(b, medium, append([]contender{f.direct("xdg-open", "", "xdg-open", link)}, f.calling("system.open_url", rig.Args{"url": link})...)...)
}

func BenchmarkNotify(b *testing.B) {
	d := desktop.X11(b, desktop.WithoutWindowManager, desktop.WithoutPanel)
	f := newField(b, d.Env()...)
	bus := must(dbus.Connect(d.Getenv("DBUS_SESSION_BUS_ADDRESS")))
	defer bus.Close()
	const name = "org.freedesktop.Notifications"
	contenders := append([]contender{{name: "D-Bus call", run: func() {
		check(bus.Object(name, "/org/freedesktop/Notifications").
			Call(name+".Notify", 0, "Bench", uint32(0), "", "Done", "The build has passed.", []string{}, map[string]dbus.Variant{}, int32(-1)).Err)
	}}}, f.calling("system.notify", rig.Args{"title": "Done", "body": "The build has passed."})...)
	for i := range contenders {
		contenders[i].before = func() { d.Output("dunstctl", "close-all") } // A screen full of them slows the service.
	}
	compare(b, medium, contenders...) // That stays under an agent's 30 a minute.
}

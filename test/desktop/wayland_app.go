//go:build linux

package desktop

import "strings"

const gtkApp = `
imports.gi.versions.Gtk = '3.0';
const {GLib, Gtk} = imports.gi;
const [appID, ...titles] = ARGV;
GLib.set_prgname(appID);
Gtk.init(null);
let open = titles.length;
for (const title of titles) {
    const window = new Gtk.Window({title});
    window.connect('destroy', () => --open || Gtk.main_quit());
    window.show();
}
GLib.idle_add(GLib.PRIORITY_LOW, () => print('shown'));
Gtk.main();
`

// OpenWindows starts an app that has an empty window for each title, and ends with the last of them.
// The desktop may take a moment longer to list them.
func (d *Wayland) OpenWindows(appID string, titles ...string) *Process {
	d.t.Helper()
	app := d.Start("gjs", append([]string{d.WriteFile("windows.js", gtkApp), appID}, titles...)...)
	d.WaitFor(appID+" to show its windows", func() bool { return strings.Contains(app.Log(), "shown") })
	return app
}

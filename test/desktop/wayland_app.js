// An app for the Wayland desktops: gjs wayland_app.js APP-ID TITLE...
// It has an empty window for each title and ends with the last. On the bus it tells what the compositor has told it.

imports.gi.versions.Gdk = imports.gi.versions.Gtk = '3.0';
const {Gdk, Gio, GLib, Gtk} = imports.gi;

/** @type {string[]} */
const [appID, ...titles] = ARGV;
GLib.set_prgname(appID);
Gtk.init(null);

/** @type {Set<Gtk.Window>} */
const windows = new Set();

/** @param {Gtk.Window} window */
function show(window) {
    windows.add(window);
    window.connect('destroy', () => {
        windows.delete(window);
        if (windows.size === 0)
            Gtk.main_quit();
    });
    window.show();
}

titles.forEach(title => show(new Gtk.Window({title})));

/** @type {(title: string) => Gtk.Window} */
const titled = title => [...windows].find(window => window.title === title);

const remote = Gio.DBusExportedObject.wrapJSObject(`<node><interface name="test.App">
    <method name="Windows"><arg direction="out" type="a(sb)"/></method>
    <method name="Minimize"><arg direction="in" type="s"/></method>
    <method name="Modify"><arg direction="in" type="s"/></method>
</interface></node>`, {
    /** @returns {[title: string, active: boolean][]} */
    Windows: () => [...windows].map(window => [window.title, Boolean(window.get_window().get_state() & Gdk.WindowState.FOCUSED)]),
    /** @param {string} title */
    Minimize: title => titled(title).iconify(),
    /** @param {string} title */
    Modify: title => titled(title).connect('delete-event', window => {
        show(new Gtk.Dialog({transient_for: window, modal: true, title: 'Save?'}));
        return Gdk.EVENT_STOP;
    }),
});
remote.export(Gio.DBus.session, '/');
Gio.DBus.session.own_name(`test.App.p${new Gio.Credentials().get_unix_pid()}`, Gio.BusNameOwnerFlags.NONE, null, null);
Gtk.main();

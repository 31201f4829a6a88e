// Lets Deskhand list, activate and close windows, which GNOME allows no program outside the Shell.
// The lines for this version of the Shell, at the end, import Gio, Meta, Shell and Main.

const BUS_NAME = 'app.deskhand.Windows1';
const INTERFACE = `<node><interface name="${BUS_NAME}">
    <method name="List"><arg direction="out" type="s"/></method>
    <method name="Activate"><arg direction="in" type="s"/></method>
    <method name="Close"><arg direction="in" type="s"/></method>
    <method name="Watch"/>
</interface></node>`;

/**
 * @param {Meta.Window | null} window
 * @returns {Meta.Window | null} The window itself or, for a dialog that is attached to one, that one.
 */
function shownAs(window) {
    return window?.is_attached_dialog() ? shownAs(window.get_transient_for()) : window;
}

/** @returns {Meta.Window[]} What the window switcher shows, most recently used first. */
function switchable() {
    const windows = global.display.get_tab_list(Meta.TabList.NORMAL_ALL, null).map(shownAs);
    // A window has no size until its app has drawn it, and until then it cannot take the focus.
    return [...new Set(windows)].filter(window => window && !window.skip_taskbar && window.get_frame_rect().width > 0);
}

/**
 * @param {string} id
 * @returns {Meta.Window[]}
 */
function withId(id) {
    return switchable().filter(window => String(window.get_id()) === id);
}

/**
 * @param {Meta.Window} window
 * @returns {{id: string, title: string, active: boolean, pid: number, keys: string[], appName: string}}
 */
function describe(window) {
    const app = Shell.WindowTracker.get_default().get_window_app(window);
    const keys = [
        app?.get_app_info()?.get_id()?.replace(/\.desktop$/, ''),
        window.get_sandboxed_app_id(),
        window.get_gtk_application_id(),
        window.get_wm_class(),
        window.get_wm_class_instance(),
    ];
    return {
        id: String(window.get_id()),
        title: window.get_title() ?? '',
        active: window === shownAs(global.display.focus_window),
        pid: Math.max(window.get_pid(), 0),
        keys: [...new Set(keys.filter(Boolean))],
        appName: window.get_wm_class() ?? '',
    };
}

/** Calls one client back whenever the list may have changed, until that client leaves the bus. */
class Watcher {
    /**
     * @param {Gio.DBusConnection} bus
     * @param {string} client
     * @param {() => void} onLeft
     */
    constructor(bus, client, onLeft) {
        /** @type {Map<GObject.Object, number[]>} */
        this._handlers = new Map();
        this._changed = () => bus.call(client, '/', BUS_NAME, 'Changed', null, null, Gio.DBusCallFlags.NONE, -1, null, null);
        this._nameWatch = Gio.bus_watch_name_on_connection(bus, client, Gio.BusNameWatcherFlags.NONE, null, onLeft);
        this._handlers.set(global.display, [
            global.display.connect('notify::focus-window', this._changed),
            global.display.connect('window-created', (_, window) => {
                this._follow(window);
                this._changed();
            }),
        ]);
        global.display.list_all_windows().forEach(window => this._follow(window));
    }

    /** @param {Meta.Window} window */
    _follow(window) {
        const signals = ['shown', 'size-changed', 'notify::title', 'notify::wm-class', 'notify::gtk-application-id', 'notify::skip-taskbar'];
        this._handlers.set(window, [
            ...signals.map(signal => window.connect(signal, this._changed)),
            window.connect('unmanaged', () => {
                this._forget(window);
                this._changed();
            }),
        ]);
    }

    /** @param {GObject.Object} object */
    _forget(object) {
        this._handlers.get(object).forEach(id => object.disconnect(id));
        this._handlers.delete(object);
    }

    stop() {
        Gio.bus_unwatch_name(this._nameWatch);
        [...this._handlers.keys()].forEach(object => this._forget(object));
    }
}

class DeskhandExtension {
    enable() {
        // A sandboxed app that may talk to any one of the Shell's names can reach every object on the Shell's
        // connection. On a connection of its own, this one is out of its reach.
        this._bus = Gio.DBusConnection.new_for_address_sync(
            Gio.dbus_address_get_for_bus_sync(Gio.BusType.SESSION, null),
            Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION, null, null);
        /** @type {Map<string, Watcher>} */
        this._watchers = new Map();
        this._object = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
        this._object.export(this._bus, '/');
        this._name = Gio.bus_own_name_on_connection(this._bus, BUS_NAME, Gio.BusNameOwnerFlags.NONE, null, null);
    }

    disable() {
        [...this._watchers.keys()].forEach(client => this._unwatch(client));
        Gio.bus_unown_name(this._name);
        this._object.unexport();
        this._bus.close(null, null);
        this._bus = this._object = null;
    }

    /** @returns {string} JSON, since a nested GVariant leaves much garbage that the Shell is slow to collect. */
    List() {
        return JSON.stringify(switchable().map(describe));
    }

    /** @param {string} id */
    Activate(id) {
        // Outside an input event the current time is 0, which focus stealing prevention would turn down.
        withId(id).forEach(window => Main.activateWindow(window, global.display.get_current_time_roundtrip()));
    }

    /** @param {string} id */
    Close(id) {
        withId(id).forEach(window => window.delete(global.display.get_current_time_roundtrip()));
    }

    /**
     * @param {[]} _args
     * @param {Gio.DBusMethodInvocation} invocation
     */
    WatchAsync(_args, invocation) {
        const client = invocation.get_sender();
        if (!this._watchers.has(client))
            this._watchers.set(client, new Watcher(this._bus, client, () => this._unwatch(client)));
        invocation.return_value(null);
    }

    /** @param {string} client */
    _unwatch(client) {
        this._watchers.get(client)?.stop();
        this._watchers.delete(client);
    }
}

// What Deskhand runs inside KWin 5 and 6. The text never varies: the request arrives over D-Bus, as data.
// Qt 5's engine knows ECMAScript 2016.

/**
 * @typedef {{connect(slot: Function): void, disconnect(slot: Function): void}} Signal
 * @typedef {object} KWinWindow
 * @property {object} internalId
 * @property {string} caption
 * @property {string} [captionNormal] The caption without KWin's additions, in Plasma 6.
 * @property {string} desktopFileName
 * @property {string} resourceClass
 * @property {string} resourceName
 * @property {number} pid
 * @property {number} stackingOrder
 * @property {boolean} active
 * @property {boolean} deleted
 * @property {boolean} normalWindow
 * @property {boolean} dialog
 * @property {boolean} popupWindow
 * @property {boolean} skipSwitcher
 * @property {() => void} closeWindow
 */

/**
 * @param {string} deskhand The bus name of the connection that this run serves.
 * @param {string} plugin The name under which KWin holds this script.
 * @returns {object} A timer, which must stay referenced.
 */
function serve(deskhand, plugin) {
    const plasma6 = typeof workspace.windowList === "function";

    /** @type {(method: string, ...rest: unknown[]) => void} */
    const tell = (method, ...rest) => callDBus(deskhand, "/", "app.deskhand.KWin", method, ...rest);

    /** @returns {KWinWindow[]} */
    const all = () => Array.from(plasma6 ? workspace.windowList() : workspace.clientList());

    /** @returns {KWinWindow[]} What the task switcher shows, topmost first. */
    const switchable = () => all()
        .filter(w => (w.normalWindow || w.dialog) && !w.skipSwitcher && !w.popupWindow && !w.deleted)
        .sort((a, b) => b.stackingOrder - a.stackingOrder);

    /** @type {(id: string) => KWinWindow[]} */
    const withId = id => switchable().filter(w => String(w.internalId) === id);

    const changed = () => tell("Changed");

    /** @type {(how: keyof Signal, w: Record<string, Signal>) => void} */
    const wireWindow = (how, w) => [w.captionChanged, w.windowClassChanged, w.desktopFileNameChanged, w.skipSwitcherChanged]
        .forEach(signal => signal[how](changed));

    /** @param {KWinWindow} w */
    const follow = w => wireWindow("connect", w);

    /** @param {keyof Signal} how */
    function wire(how) {
        const kind = plasma6 ? "window" : "client";
        all().forEach(w => wireWindow(how, w));
        workspace[kind + "Added"][how](follow);
        ["Added", "Removed", "Activated"].forEach(event => workspace[kind + event][how](changed));
    }

    let watching = false;

    /** What is still connected when a script is unloaded stays in KWin's memory. */
    function unwatch() {
        if (watching)
            wire("disconnect");
        watching = false;
    }

    /** @type {Record<string, (id: string) => unknown>} */
    const requests = {
        list: () => switchable().map(w => ({
            id: String(w.internalId),
            // KWin tells equal titles apart by a number, which it follows with a left-to-right mark.
            title: w.captionNormal || w.caption.replace(/ <\d+>\u200e$/, ""),
            active: w.active,
            pid: w.pid,
            desktopFile: String(w.desktopFileName),
            class: String(w.resourceClass),
            instance: String(w.resourceName),
        })),
        activate: id => withId(id).forEach(w => { workspace[plasma6 ? "activeWindow" : "activeClient"] = w; }),
        close: id => withId(id).forEach(w => w.closeWindow()),
        watch() {
            wire("connect");
            watching = true;
            tell("Wait", () => {
                unwatch();
                tell("Answer", "null", "");
            });
        },
    };

    tell("Request", (/** @type {string} */ verb, /** @type {string} */ id) => {
        try {
            tell("Answer", JSON.stringify(requests[verb](id) || null), "");
        } catch (error) {
            tell("Answer", "", String(error));
        }
    });

    // Deskhand unloads this script, unless it crashes first.
    const watchdog = new QTimer();
    watchdog.timeout.connect(() =>
        callDBus("org.freedesktop.DBus", "/", "org.freedesktop.DBus", "NameHasOwner", deskhand, (/** @type {boolean} */ alive) => {
            if (alive)
                return;
            callDBus("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", "unloadScript", plugin);
            unwatch();
        }));
    watchdog.interval = 1000;
    watchdog.start();
    return watchdog;
}

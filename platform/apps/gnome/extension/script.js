
// Up to GNOME 44 an extension is a script.
const {Gio, Meta, Shell} = imports.gi;
const Main = imports.ui.main;

/** @returns {DeskhandExtension} */
function init() {
    return new DeskhandExtension();
}

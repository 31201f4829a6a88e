package tray

import "github.com/ebitengine/purego/objc"

const mnemonic = ""

// prepare keeps the resident process out of the Dock. The window is another process, and has its place there.
func prepare(string) {
	const accessory = 1 // NSApplicationActivationPolicyAccessory
	app := objc.ID(objc.GetClass("NSApplication")).Send(objc.RegisterName("sharedApplication"))
	app.Send(objc.RegisterName("setActivationPolicy:"), accessory)
}

func nativeIcon(icon []byte) []byte { return icon }

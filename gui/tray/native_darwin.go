package tray

import (
	"log/slog"
	"os"
	"os/exec"

	"github.com/ebitengine/purego/objc"
)

const mnemonic = ""

// prepare runs on the main thread, before systray makes its delegate.
func prepare(name string) {
	class := func(name string) objc.ID { return objc.ID(objc.GetClass(name)) }
	selector := objc.RegisterName

	// The resident process stays out of the Dock. The window is another process, and has its place there.
	const accessory = 1 // NSApplicationActivationPolicyAccessory
	class("NSApplication").Send(selector("sharedApplication")).Send(selector("setActivationPolicy:"), accessory)

	// App Nap would slow the timers and the I/O of an app that shows no window. The activity lasts while it is retained.
	const userInitiatedAllowingSleep = uint64(0x00FFFFFF &^ (1 << 20))
	reason := class("NSString").Send(selector("stringWithUTF8String:"), name+" answers agents")
	class("NSProcessInfo").Send(selector("processInfo")).
		Send(selector("beginActivityWithOptions:reason:"), userInitiatedAllowingSleep, reason).Send(selector("retain"))

	objc.GetClass("SystrayAppDelegate").AddMethod(selector("applicationShouldHandleReopen:hasVisibleWindows:"),
		objc.NewIMP(func(objc.ID, objc.SEL, objc.ID, bool) bool {
			go startAgain()
			return false
		}), "B@:@B")
}

// startAgain shows the window as a second start does elsewhere. Finder starts no app twice, and only tells the running one.
func startAgain() {
	program, err := os.Executable()
	if err == nil {
		err = exec.Command(program).Run()
	}
	if err != nil {
		slog.Warn("the window could not be opened", "cause", err)
	}
}

func nativeIcon(icon []byte) []byte { return icon }

package notify

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"
	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows/registry"

	"deskhand"
	"deskhand/assets"
	"deskhand/platform"
)

// activator is the COM class that Windows files Deskhand's toasts under. The library's default is shared by all its users.
const activator = "{6D1B7C52-3E0A-4F47-9B8E-5A2C41D7E903}"

// show bypasses beeep, which leaves text unescaped and hands it to PowerShell when COM fails.
func show(title, body string) error {
	if err := allowed(); err != nil {
		return err
	}
	document, err := toastXML(title, body)
	if err != nil {
		return err
	}
	if err := register(); err != nil {
		return fmt.Errorf("could not register as a sender of notifications: %w", err)
	}
	// COM belongs to a thread, which the library must be the first to prepare. The child ends soon, and never gives it back.
	runtime.LockOSThread()
	if err := wintoast.Push(document); err != nil {
		return refused(err)
	}
	// The toast is handed over in the background, and can be lost with a sender that ends at once.
	time.Sleep(100 * time.Millisecond)
	return nil
}

func check() (string, error) {
	runtime.LockOSThread()
	const multithreaded = 1
	if err := ole.RoInitialize(multithreaded); err != nil {
		return "", refused(err)
	}
	factory, err := ole.RoGetActivationFactory("Windows.UI.Notifications.ToastNotificationManager", ole.IID_IInspectable)
	if err != nil {
		return "", refused(err)
	}
	factory.Release()
	return "Windows toasts", allowed()
}

// allowed reads the owner's settings, because Windows takes a toast without complaint while they are off, and drops it.
func allowed() error {
	const settings = `Software\Microsoft\Windows\CurrentVersion\`
	app := deskhand.App()
	if isOff(settings+`PushNotifications`, "ToastEnabled") || isOff(settings+`Notifications\Settings\`+app.ID, "Enabled") {
		return &platform.UnavailableError{
			Reason: "Windows has notifications turned off, for " + app.Name + " or for all apps.",
			Remedy: "Turn them on in Settings, under System and Notifications.",
		}
	}
	return nil
}

func refused(err error) error {
	return &platform.UnavailableError{
		Reason: fmt.Sprintf("Windows cannot show a toast here (%v).", err),
		Remedy: "Run Deskhand in a desktop session of Windows 10 or later.",
	}
}

func isOff(path, name string) bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	value, _, err := key.GetIntegerValue(name)
	return err == nil && value == 0
}

// register gives the app's ID the name and icon to show. The library would show the ID itself, but keeps a name that it finds.
func register() error {
	app := deskhand.App()
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\`+app.ID, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	// Windows takes the icon from a file. A toast is still shown without one.
	if cache, err := os.UserCacheDir(); err == nil {
		icon := filepath.Join(cache, app.Name, "icon.png")
		if os.MkdirAll(filepath.Dir(icon), 0o700) == nil && os.WriteFile(icon, assets.Icon(), 0o600) == nil {
			_ = key.SetStringValue("IconUri", icon)
		}
	}
	return errors.Join(
		key.SetStringValue("DisplayName", app.Name),
		wintoast.SetAppData(wintoast.AppData{AppID: app.ID, GUID: activator}),
	)
}

//go:build linux

package desktop

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"deskhand/platform/apps/gnome"
)

// Wayland is a Wayland desktop with one 1280x800 screen.
type Wayland struct {
	*Session
	// Minimize minimises the window with this title, and NextWorkspace leaves every window behind.
	Minimize      func(title string)
	NextWorkspace func()

	bus        *dbus.Conn
	start      func()
	compositor *Process
}

// WaylandKind is a desktop on which Deskhand sees windows.
type WaylandKind struct {
	// Adapter is the name of the adapter that serves it.
	Adapter string
	Start   func(testing.TB) *Wayland
}

// Waylands returns one desktop for each adapter.
func Waylands() []WaylandKind {
	return []WaylandKind{{"wlroots", Sway}, {"KWin", KWin}, {"GNOME Shell", GNOME}}
}

func newWayland(t testing.TB, name string) *Wayland {
	t.Helper()
	d := &Wayland{Session: NewSession(t)}
	d.bus, d.Minimize = d.Bus(), d.minimizeItself
	d.WriteFile(appFile, appSource)
	d.Setenv("XDG_SESSION_TYPE", "wayland")
	d.Setenv("XDG_CURRENT_DESKTOP", name)
	d.Setenv("WAYLAND_DISPLAY", "wayland-1")
	// The desktop must not reach the services of the machine that runs the tests.
	d.Setenv("DBUS_SYSTEM_BUS_ADDRESS", d.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	return d
}

// Compositor returns the compositor's process.
func (d *Wayland) Compositor() *Process { return d.compositor }

// Restart replaces the compositor, as a new login does. The environment and the bus stay, and windows do not.
func (d *Wayland) Restart() {
	d.t.Helper()
	d.compositor.Stop()
	d.start()
}

// waitUntilUp is WaitFor for a compositor that is starting.
func (d *Wayland) waitUntilUp(up func() bool) {
	d.t.Helper()
	d.WaitFor("the compositor", func() bool {
		select {
		case <-d.compositor.Done():
			d.t.Fatal("the compositor ended as it started")
		default:
		}
		return up()
	})
}

// Sway starts sway.
func Sway(t testing.TB) *Wayland {
	t.Helper()
	d := newWayland(t, "sway")
	// sway refuses to run as root, so there it runs as nobody, in a folder of its own.
	const nobody = 65534
	var user *syscall.Credential
	dir, err := os.MkdirTemp("", "sway")
	d.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	if os.Geteuid() == 0 {
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		d.must(os.Chown(dir, nobody, nobody))
	}
	config := filepath.Join(dir, "config")
	d.must(os.WriteFile(config, []byte("xwayland disable\nswaybg_command -\noutput * resolution 1280x800\n"), 0o644))
	display := d.Getenv("WAYLAND_DISPLAY")
	d.must(os.Symlink(filepath.Join(dir, display), filepath.Join(d.Getenv("XDG_RUNTIME_DIR"), display)))
	d.Setenv("SWAYSOCK", filepath.Join(dir, "ipc"))
	d.Minimize = func(title string) { d.Output("swaymsg", fmt.Sprintf("[title=%q] move scratchpad", title)) }
	d.NextWorkspace = func() { d.Output("swaymsg", "workspace", "empty"+rand.Text()) }
	d.start = func() {
		d.must(os.RemoveAll(d.Getenv("SWAYSOCK"))) // With one left over, sway picks another name.
		cmd := d.Command("sway", "--config", config)
		cmd.Dir, cmd.SysProcAttr.Credential = dir, user
		cmd.Env = append(cmd.Env, "HOME="+dir, "XDG_RUNTIME_DIR="+dir, "XDG_CACHE_HOME="+dir,
			"WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1")
		d.compositor = d.StartCommand(cmd)
		d.waitUntilUp(func() bool { return d.Command("swaymsg", "--type", "get_version").Run() == nil })
	}
	d.start()
	return d
}

// KWin starts the compositor of KDE Plasma, with two virtual desktops.
func KWin(t testing.TB) *Wayland {
	t.Helper()
	d := newWayland(t, "KDE")
	// The installed file asks for a capability that containers lack, and KWin does not need here. A copy asks for none.
	installed, err := exec.LookPath("kwin_wayland")
	d.must(err)
	content, err := os.ReadFile(installed)
	d.must(err)
	program := d.WriteFile("kwin/kwin_wayland", string(content))
	d.WriteFile(".config/kwinrc", "[Desktops]\nNumber=2\n")
	d.NextWorkspace = func() { d.must(d.bus.Object("org.kde.KWin", "/KWin").Call("org.kde.KWin.nextDesktop", 0).Err) }
	d.start = func() {
		cmd := d.Command(program, "--virtual", "--width=1280", "--height=800", "--no-lockscreen", "--no-global-shortcuts",
			"--socket="+d.Getenv("WAYLAND_DISPLAY"))
		cmd.Env = append(cmd.Env, "KWIN_COMPOSE=Q", "QT_FORCE_STDERR_LOGGING=1")
		d.compositor = d.StartCommand(cmd)
		scripting := d.bus.Object("org.kde.KWin", "/Scripting")
		d.waitUntilUp(func() bool { return scripting.Call("org.kde.kwin.Scripting.isScriptLoaded", 0, "").Err == nil })
	}
	d.start()
	return d
}

// GNOME starts GNOME Shell with Deskhand's extension.
func GNOME(t testing.TB) *Wayland {
	t.Helper()
	d := newGNOME(t)
	d.must(gnome.Install(t.Context(), d.Env()))
	d.start()
	return d
}

// StockGNOME starts GNOME Shell without Deskhand's extension.
func StockGNOME(t testing.TB) *Wayland {
	t.Helper()
	d := newGNOME(t)
	d.start()
	return d
}

func newGNOME(t testing.TB) *Wayland {
	t.Helper()
	d := newWayland(t, "GNOME")
	d.WriteFile(".config/glib-2.0/settings/keyfile",
		"[org/gnome/shell]\nwelcome-dialog-last-shown-version='999'\n[org/gnome/desktop/interface]\nenable-animations=false\n")
	d.OfferSystemService("org.gnome.Shell.Notifications.service")
	d.NextWorkspace = func() {
		const super, pageDown = 125, 109
		d.pressOnGNOME(super, pageDown)
	}
	d.start = func() {
		d.compositor = d.Start("gnome-shell", "--headless", "--wayland", "--no-x11", "--virtual-monitor=1280x800",
			"--wayland-display="+d.Getenv("WAYLAND_DISPLAY"))
		d.waitUntilUp(func() bool { return strings.Contains(d.compositor.Log(), "GNOME Shell started") })
		// A session opens on the overview, under which no window has the keyboard.
		d.must(d.bus.Object("org.gnome.Shell", "/org/gnome/Shell").SetProperty("org.gnome.Shell.OverviewActive", false))
	}
	return d
}

// pressOnGNOME presses keys together, by their evdev codes, on a remote keyboard that lasts as long as the Shell.
func (d *Wayland) pressOnGNOME(keys ...uint32) {
	const remote = "org.gnome.Mutter.RemoteDesktop"
	var path dbus.ObjectPath
	d.must(d.bus.Object(remote, "/org/gnome/Mutter/RemoteDesktop").Call(remote+".CreateSession", 0).Store(&path))
	keyboard := d.bus.Object(remote, path)
	d.must(keyboard.Call(remote+".Session.Start", 0).Err)
	for _, down := range []bool{true, false} {
		for _, key := range keys {
			d.must(keyboard.Call(remote+".Session.NotifyKeyboardKeycode", 0, key, down).Err)
		}
	}
}

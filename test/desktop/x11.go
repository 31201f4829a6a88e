//go:build linux

package desktop

import (
	"bufio"
	"os"
	"slices"
	"strings"
	"testing"
)

const (
	notificationsName = "org.freedesktop.Notifications"
	trayName          = "org.kde.StatusNotifierWatcher"
)

// Option leaves a part out of an X11 desktop. The part's Start method adds it later.
type Option int

// The parts that can be left out.
const (
	WithoutWindowManager Option = iota
	WithoutNotifications
	WithoutPanel
)

// Xorg is an X11 desktop: a 1280x720 screen on Xvfb, openbox, dunst, and a panel that holds only a tray.
type Xorg struct {
	*Session
	server, windowManager, notifications, panel *Process
}

// X11 starts an X11 desktop. The panel is its slowest part.
func X11(t testing.TB, options ...Option) *Xorg {
	t.Helper()
	d := &Xorg{Session: NewSession(t)}
	d.Setenv("XDG_SESSION_TYPE", "x11")
	d.Setenv("XDG_CURRENT_DESKTOP", "Openbox")
	d.startServer()
	if !slices.Contains(options, WithoutWindowManager) {
		d.StartWindowManager()
	}
	if !slices.Contains(options, WithoutNotifications) {
		d.StartNotifications()
	}
	if !slices.Contains(options, WithoutPanel) {
		d.StartPanel()
	}
	return d
}

// startServer starts Xvfb, which picks a free display and tells it once it is ready.
func (d *Xorg) startServer(flags ...string) {
	d.t.Helper()
	ready, write, err := os.Pipe()
	d.must(err)
	defer ready.Close()
	cmd := d.Command("Xvfb", append(flags, "-displayfd", "3", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset")...)
	cmd.ExtraFiles = []*os.File{write}
	d.server = d.StartCommand(cmd)
	d.must(write.Close())
	number, err := bufio.NewReader(ready).ReadString('\n')
	if err != nil {
		d.t.Fatalf("Xvfb did not start: %v", err)
	}
	d.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

// Server returns the X server's process.
func (d *Xorg) Server() *Process { return d.server }

// RestartServer replaces the X server, with more flags if given, and the window manager. The new display may have another number.
func (d *Xorg) RestartServer(flags ...string) {
	d.t.Helper()
	d.StopWindowManager()
	d.server.Stop()
	d.startServer(flags...)
	d.StartWindowManager()
}

// StartWindowManager starts openbox, which has four workspaces.
func (d *Xorg) StartWindowManager() {
	d.t.Helper()
	// A window that is mapped before openbox runs its startup command can go unmanaged.
	d.windowManager = d.Start("openbox", "--sm-disable", "--startup", "echo managing")
	d.WaitFor("openbox", func() bool { return strings.Contains(d.windowManager.Log(), "managing") })
}

// StopWindowManager ends openbox.
func (d *Xorg) StopWindowManager() { d.windowManager.Stop() }

// StartNotifications starts dunst. Signal the process with SIGSTOP for a service that hangs.
func (d *Xorg) StartNotifications() *Process {
	d.t.Helper()
	d.notifications = d.Start("dunst")
	d.WaitForName(notificationsName, true)
	return d.notifications
}

// StopNotifications ends dunst.
func (d *Xorg) StopNotifications() {
	d.t.Helper()
	d.notifications.Stop()
	d.WaitForName(notificationsName, false)
}

const panelConfig = `<?xml version="1.0" encoding="UTF-8"?>
<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="position-locked" type="bool" value="true"/>
      <property name="length" type="uint" value="100"/>
      <property name="size" type="uint" value="32"/>
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty">
    <property name="plugin-1" type="string" value="systray">
      <property name="square-icons" type="bool" value="true"/>
    </property>
  </property>
</channel>`

// StartPanel starts xfce4-panel along the top of the screen. The first tray icon is in the 32x32 square at its left.
func (d *Xorg) StartPanel() {
	d.t.Helper()
	d.WriteFile(".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml", panelConfig)
	d.OfferSystemService("org.xfce.Xfconf.service")
	d.panel = d.Start("xfce4-panel", "--disable-wm-check", "--sm-client-disable")
	d.WaitForName(trayName, true)
}

// StopPanel ends the panel, and with it the tray.
func (d *Xorg) StopPanel() {
	d.t.Helper()
	d.panel.Stop()
	d.WaitForName(trayName, false)
}

// Screenshot saves the screen as a PNG file.
func (d *Xorg) Screenshot(path string) {
	d.t.Helper()
	cmd := d.Command("import", "-silent", "-window", "root", "png:-")
	image, err := cmd.Output()
	d.must(err)
	d.must(os.WriteFile(path, image, 0o600))
}

//go:build linux

package e2e_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/godbus/dbus/v5"
)

// A trayIcon is told by which of the icons' four colours it has.
type trayIcon struct{ teal, blue, grey, amber bool }

var (
	idleIcon      = trayIcon{teal: true}
	workingIcon   = trayIcon{teal: true, blue: true}
	pausedIcon    = trayIcon{grey: true}
	attentionIcon = trayIcon{amber: true}
)

// awaitIcon looks at the pixels of the panel.
func (k *desk) awaitIcon(want trayIcon) {
	k.t.Helper()
	k.WaitFor(fmt.Sprintf("the icon %+v", want), func() bool {
		screen, counts := k.Screen(), map[color.RGBA]int{}
		for i := range 32 * 32 {
			counts[screen.RGBAAt(i%32, i/32)]++
		}
		has := func(r, g, b uint8) bool { return counts[color.RGBA{r, g, b, 0xff}] > 8 }
		return want == trayIcon{has(0x0f, 0x84, 0x78), has(0x2f, 0x7d, 0xf6), has(0x6b, 0x74, 0x80), has(0xd9, 0x77, 0x06)}
	})
}

// trayMenu reads the menu as a panel does, in whose labels a doubled underscore is a plain one. It returns a way to choose a line.
func (k *desk) trayMenu(bus *dbus.Conn) (labels []string, choose func(line int)) {
	menu := bus.Object(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", k.engine.Cmd.Process.Pid), "/StatusNotifierItem/menu")
	var all, shown []int32
	for id := range int32(64) {
		all = append(all, id)
	}
	var items []struct {
		ID         int32
		Properties map[string]any
	}
	_ = menu.Call("com.canonical.dbusmenu.GetGroupProperties", 0, all, []string{}).Store(&items) // It is empty until the tray is up.
	for _, item := range items {
		if label, _ := item.Properties["label"].(string); label != "" && item.Properties["visible"] != false {
			labels, shown = append(labels, label), append(shown, item.ID)
		}
	}
	return labels, func(line int) {
		k.must(menu.Call("com.canonical.dbusmenu.Event", 0, shown[line], "clicked", dbus.MakeVariant(""), uint32(0)).Err)
	}
}

func (k *desk) awaitMenu(want ...string) {
	k.t.Helper()
	var labels []string
	defer func() {
		if k.t.Failed() {
			k.t.Logf("the menu is %q", labels)
		}
	}()
	bus := k.desktop.Bus()
	k.WaitFor(fmt.Sprintf("the menu %q", want), func() bool {
		labels, _ = k.trayMenu(bus)
		return slices.Equal(labels, want)
	})
}

// choose chooses a line of the menu as a panel does.
func (k *desk) choose(label string) {
	k.t.Helper()
	bus := k.desktop.Bus()
	k.WaitFor(label+" in the menu", func() bool {
		labels, choose := k.trayMenu(bus)
		line := slices.Index(labels, label)
		if line >= 0 {
			choose(line)
		}
		return line >= 0
	})
}

// quitOnThePanel really clicks the icon, and picks the last line of the menu that the panel shows.
func (k *desk) quitOnThePanel() {
	k.t.Helper()
	k.ClickAt(image.Pt(16, 16))
	k.Menu()
	k.Still()
	k.Press("End", "Return")
}

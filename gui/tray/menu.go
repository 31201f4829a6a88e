package tray

import (
	"log/slog"
	"strings"

	"fyne.io/systray"

	"deskhand/assets"
)

// menu puts views on the panel. Its items are made once and then changed, so an open menu stays open.
type menu struct {
	items [lineCount]*systray.MenuItem
	shown view
}

// newMenu calls clicked with the number of a line, each time on a new goroutine.
func newMenu(clicked func(line int)) *menu {
	m := &menu{}
	for i := range m.items {
		if i == openLine || i == notificationHead || i == pauseLine || i == quitLine {
			systray.AddSeparator()
		}
		item := systray.AddMenuItem("", "")
		item.Hide()
		m.items[i] = item
		go func() {
			for range item.ClickedCh {
				go clicked(i)
			}
		}()
	}
	return m
}

func (m *menu) show(v view) {
	// systray panics once the session bus has gone, and that must not take the engine with it.
	defer func() {
		if failure := recover(); failure != nil {
			slog.Warn("the tray icon cannot be drawn", "cause", failure)
		}
	}()
	was := m.shown
	m.shown = v
	if v.icon != was.icon {
		systray.SetIcon(nativeIcon(assets.TrayIcon(v.icon)))
	}
	if status := v.lines[statusLine]; status != was.lines[statusLine] {
		systray.SetTooltip(status.label)
	}
	for i, now := range v.lines {
		switch item := m.items[i]; {
		case now == was.lines[i]:
		case now.label == "":
			item.Hide()
		default:
			item.SetTitle(literal(now.label, mnemonic))
			if now.disabled {
				item.Disable()
			} else if item.Disabled() {
				item.Enable()
			}
			if was.lines[i].label == "" {
				item.Show()
			}
		}
	}
}

// literal keeps a menu from taking a character of the label for the mark of a shortcut key.
func literal(label, mark string) string { return strings.ReplaceAll(label, mark, mark+mark) }

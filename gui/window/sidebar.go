package window

import (
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"

	"deskhand"
	"deskhand/core/api"
	"deskhand/gui/look"
	"deskhand/gui/screen"
)

// sidebar leads to the screens, and holds the engine's state with Pause and Quit.
type sidebar struct {
	view          look.Object
	entries       map[screen.Name]sidebarEntry
	light         *look.Box
	state         *look.Text
	pause, resume *look.Pressable
	// busyUntil keeps a stream of short calls from making the state flicker.
	busyUntil time.Time
	calming   *time.Timer
}

type sidebarEntry struct {
	button *look.Pressable
	badge  *look.Box
	count  *look.Text
}

func (w *window) newSidebar() *sidebar {
	s := &sidebar{
		entries: map[screen.Name]sidebarEntry{},
		light:   look.Block(look.Good, 8, 8, 4),
		state:   look.Line("").Quiet(),
		pause:   look.Button(w.T("Pause"), func() { request(w, api.Pause, api.None{}, nil) }),
		resume:  look.Primary(w.T("Resume"), func() { request(w, api.Resume, api.None{}, nil) }),
	}
	s.calming = time.AfterFunc(time.Hour, func() { fyne.Do(func() { s.showState(w) }) })
	s.calming.Stop()
	entry := func(name screen.Name, icon fyne.Resource, label string) look.Object {
		e := sidebarEntry{count: look.Label("").Bold().Tint(look.OnAccent)}
		e.badge = look.Pill(e.count, look.Accent)
		e.button = look.NewPressable(look.Pad(10, 8, look.Row(10, look.Icon(icon, look.Muted), look.Grow(look.Line(label)), e.badge)), func() { w.open(name) })
		s.entries[name] = e
		return e.button
	}
	s.view = look.NewBox(look.Sidebar, 0, look.Pad(12, 14, look.Column(10,
		look.Pad(8, 10, look.Row(10, logo(28), look.Label(deskhand.App().Name).Bold().Sized(look.HeadingSize))),
		look.Column(2,
			entry(screen.Agents, theme.AccountIcon(), w.T("Agents")),
			entry(screen.Activity, theme.HistoryIcon(), w.T("Activity")),
			entry(screen.Running, theme.MediaPlayIcon(), w.T("Running")),
			entry(screen.Notifications, theme.MailComposeIcon(), w.T("Notifications")),
			entry(screen.Settings, theme.SettingsIcon(), w.T("Settings")),
		),
		look.Spring(),
		look.Pad(4, 0, look.Row(8, s.light, look.Grow(s.state))),
		look.Row(8, look.Grow(look.Column(0, s.pause, s.resume)), look.Button(w.T("Quit"), w.quit)),
	)))
	return s
}

func (s *sidebar) update(w *window) {
	status := w.status
	// A plain call is over too soon to be worth a number.
	counts := map[screen.Name]int{screen.Running: status.Approvals + status.Jobs + status.Leftovers, screen.Notifications: status.Unread}
	for name, e := range s.entries {
		var fill look.Color
		if name == w.current {
			fill = look.AccentTint
		}
		e.button.Recolor(fill)
		if counts[name] > 99 {
			e.count.Set("99+")
		} else {
			e.count.Set(strconv.Itoa(counts[name]))
		}
		look.Reveal(e.badge, counts[name] > 0)
	}
	light := look.Good
	if status.Paused || status.Approvals > 0 {
		light = look.Caution
	}
	s.light.Recolor(light)
	s.showState(w)
	look.Reveal(s.pause, !status.Paused)
	look.Reveal(s.resume, status.Paused)
}

func (s *sidebar) showState(w *window) {
	const lull = time.Second
	if w.status.Calls+w.status.Jobs > 0 {
		s.busyUntil = time.Now().Add(lull)
	}
	left := time.Until(s.busyUntil)
	s.state.Set(w.State(w.status, left > 0))
	if left > 0 {
		s.calming.Reset(left)
	}
}

func logo(size float32) look.Object {
	image := canvas.NewImageFromResource(fyne.CurrentApp().Icon())
	image.SetMinSize(fyne.NewSquareSize(size))
	return image
}

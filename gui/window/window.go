package window

import (
	"context"
	"os"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"deskhand/core/api"
	"deskhand/core/home"
	"deskhand/gui/look"
	"deskhand/gui/screen"
	"deskhand/gui/words"
	"deskhand/platform/trayhost"
)

// window is the state of the window. Only Fyne's goroutine touches it, apart from the fields that never change.
type window struct {
	ctx    context.Context
	dir    home.Dir
	client *api.Client
	frame  fyne.Window

	words.Words
	online bool
	status api.Status
	noTray bool

	sidebar *sidebar
	body    *fyne.Container
	banners *fyne.Container
	toast   *fyne.Container
	// shownBanners is what banners was last built from.
	shownBanners bannerState
	dismissed    map[api.Notice]bool

	current screen.Name
	page    *scope
	feeds   []*feed
	// lastEdit is closed when the latest change has been answered.
	lastEdit <-chan struct{}
	quitting *look.Sheet
}

func newWindow(ctx context.Context, dir home.Dir, client *api.Client, frame fyne.Window) *window {
	w := &window{ctx: ctx, dir: dir, client: client, frame: frame, dismissed: map[api.Notice]bool{}}
	w.page = w.newScope()
	frame.Canvas().SetOnTypedKey(func(key *fyne.KeyEvent) {
		if sheet, ok := frame.Canvas().Overlays().Top().(*look.Sheet); ok && key.Name == fyne.KeyEscape {
			sheet.Close()
		}
	})
	return w
}

// watch follows the engine, and the next one after it has gone.
func (w *window) watch() {
	go w.watchTray()
	for {
		// Waiting for each snapshot to be drawn keeps Fyne's queue from growing.
		_ = w.client.Watch(w.ctx, func(status api.Status) { fyne.DoAndWait(func() { w.update(status) }) })
		if w.ctx.Err() != nil {
			return
		}
		fyne.DoAndWait(func() {
			if w.online {
				w.disconnected()
			}
		})
		time.Sleep(500 * time.Millisecond)
	}
}

func (w *window) watchTray() {
	set := func(missing bool) { fyne.Do(func() { w.noTray = missing; w.drawBanners() }) }
	if _, err := trayhost.Check(w.ctx, os.Environ()); err != nil {
		set(true)
		set(trayhost.Wait(w.ctx, os.Environ()) != nil)
	}
}

func (w *window) update(status api.Status) {
	before := w.status
	if !w.online || status.Language != before.Language {
		if status.PID != before.PID {
			before.Raise = api.Raise{}
		}
		w.speak(status.Language)
		w.connected(status)
		w.open(w.current)
	}
	w.status = status
	w.sidebar.update(w)
	w.drawBanners()
	w.feeds = slices.DeleteFunc(w.feeds, func(f *feed) bool { return f.scope.Err() != nil })
	for _, f := range w.feeds {
		f.notice(before.Revisions, status.Revisions)
	}
	if status.Raise.Serial != before.Raise.Serial {
		w.raise(screen.Name(status.Raise.Screen))
		w.frame.RequestFocus()
	}
}

// connected draws what surrounds every screen.
func (w *window) connected(status api.Status) {
	w.online, w.status = true, status
	w.sidebar, w.body, w.banners, w.toast = w.newSidebar(), container.NewStack(), look.Column(8), look.Row(0)
	w.shownBanners = bannerState{}
	main := look.Column(0, look.Grow(container.NewStack(w.body, look.Column(0, look.Spring(), w.toast))), w.banners)
	w.frame.SetContent(container.New(beside{}, w.sidebar.view, main))
}

// raise shows the screen that the tray, or a second start of the app, asked for.
func (w *window) raise(name screen.Name) {
	if w.current == screen.Any && (name == screen.Any || name == screen.Quit) {
		w.open(screen.Any)
	}
	if name == screen.Quit {
		w.quit()
	} else if name != screen.Any {
		w.closeSheets()
		w.open(name)
	}
}

func (w *window) open(name screen.Name) {
	switch name {
	case screen.Agents:
		if w.status.Agents == 0 {
			w.showPage(name, w.welcome)
		} else {
			w.showPage(name, w.agents)
		}
	case screen.Activity:
		w.showPage(name, func() look.Object { return w.activity("") })
	case screen.Running:
		w.showPage(name, w.running)
	case screen.Notifications:
		w.showPage(name, w.notifications)
	case screen.Settings:
		w.showPage(name, w.settings)
	default:
		if w.status.Approvals > 0 {
			w.open(screen.Running)
		} else {
			w.open(screen.Agents)
		}
	}
}

// showPage ends the feeds of the page before, and shows the one that build returns, under that entry of the sidebar.
func (w *window) showPage(under screen.Name, build func() look.Object) {
	w.page.end()
	w.current, w.page = under, w.newScope()
	w.frame.Canvas().Unfocus()
	look.Fill(w.body, build())
	w.sidebar.update(w)
	w.drawBanners()
}

// The measures of a page.
const (
	pageMargin = 28
	pageWidth  = 1000
)

// fixedPage is a page whose body fills the room below its header.
func fixedPage(header, body look.Object) look.Object {
	return look.Narrow(pageWidth, look.Pad(pageMargin, 20, look.Column(16, header, look.Grow(body))))
}

// scrollingPage is a page whose body scrolls between its header and its footer, if it has one.
func scrollingPage(header, body, footer look.Object) look.Object {
	inset := func(y float32, o look.Object) look.Object { return look.Narrow(pageWidth, look.Pad(pageMargin, y, o)) }
	parts := []look.Object{look.Block("", 0, 6, 0), inset(14, header), look.Grow(look.Scrolling(inset(2, look.Column(18, body, look.Block("", 0, 0, 0)))))}
	if footer != nil {
		parts = append(parts, look.Rule(), inset(12, footer))
	}
	return look.Column(0, parts...)
}

// header is the top of a page.
func header(title, note string, controls ...look.Object) look.Object {
	return look.Row(16, look.Grow(look.Column(0, look.Title(title), look.Paragraph(note).Tint(look.Muted))), look.Row(8, controls...))
}

// section is a part of a page, under a heading.
func section(title, note string, content look.Object) look.Object {
	return look.Column(8, look.Column(0, look.Heading(title), look.When(note != "", look.Note(note))), content)
}

// beside puts the sidebar at the left of the rest.
type beside struct{}

const sidebarWidth = 208

func (beside) MinSize([]look.Object) fyne.Size { return fyne.NewSize(860, 520) }

func (beside) Layout(objects []look.Object, size fyne.Size) {
	objects[0].Resize(fyne.NewSize(sidebarWidth, size.Height))
	objects[1].Resize(size.SubtractWidthHeight(sidebarWidth, 0))
	objects[1].Move(fyne.NewPos(sidebarWidth, 0))
}

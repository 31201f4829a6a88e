package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Sheet is a dialog over the window. Its body scrolls where it is too tall.
type Sheet struct {
	Box
	// OnClose is called once, however the sheet is closed.
	OnClose func()

	canvas fyne.Canvas
}

// ShowSheet opens a sheet with buttons along its bottom.
func ShowSheet(on fyne.Canvas, width float32, title string, body Object, buttons ...Object) *Sheet {
	const margin = 24
	body = Pad(margin, 0, body)
	scroll := container.NewVScroll(body)
	card := Frame(Pad(0, 20, Column(14,
		Pad(margin, 0, Heading(title)),
		Grow(scroll),
		Pad(margin, 0, Row(8, buttons...)),
	)))
	s := &Sheet{canvas: on}
	s.Fill, s.Content = Scrim, container.New(sheetLayout{width, scroll}, card)
	s.ExtendBaseWidget(s)
	s.Resize(on.Size())
	on.Unfocus()
	on.Overlays().Add(s)
	s.Refresh()
	return s
}

// Close takes the sheet away, with any that were opened over it.
func (s *Sheet) Close() {
	s.canvas.Overlays().Remove(s)
	s.canvas.Refresh(s.canvas.Content())
	if s.OnClose != nil {
		s.OnClose()
		s.OnClose = nil
	}
}

// Fit makes the sheet as tall as its body, after that has changed.
func (s *Sheet) Fit() { s.Content.Refresh() }

type sheetLayout struct {
	width float32
	body  *container.Scroll
}

func (sheetLayout) MinSize([]Object) fyne.Size { return fyne.Size{} }

func (l sheetLayout) Layout(objects []Object, size fyne.Size) {
	const margin = 28
	card, width := objects[0], min(l.width, size.Width-2*margin)
	frame := heightAt(card, width) - l.body.MinSize().Height
	height := min(frame+max(heightAt(l.body.Content, width), l.body.MinSize().Height), size.Height-2*margin)
	card.Resize(fyne.NewSize(width, height))
	card.Move(fyne.NewPos(float32(int(size.Width-width)/2), float32(int(size.Height-height)/2)))
}

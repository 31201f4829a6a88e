package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// Scrolling lets content scroll up and down, also while the pointer is over a field, which would keep the wheel to itself.
func Scrolling(content Object) Object {
	w := &wheel{scroll: container.NewVScroll(content)}
	w.ExtendBaseWidget(w)
	return container.NewStack(w.scroll, w)
}

// wheel lies over what scrolls, and takes nothing but the wheel.
type wheel struct {
	widget.BaseWidget
	scroll *container.Scroll
}

func (w *wheel) Scrolled(turn *fyne.ScrollEvent)     { w.scroll.Scrolled(turn) }
func (w *wheel) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(Column(0)) }

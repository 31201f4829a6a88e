package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
)

// Scrolling lets content scroll up and down, also while the pointer is over a field, which would keep the wheel to itself.
func Scrolling(content Object) Object {
	w := &wheel{}
	w.scroll = container.NewVScroll(container.New(inView{layout.NewStackLayout(), w}, content))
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

// inView scrolls back when content shrinks, which Fyne would leave out of sight.
type inView struct {
	stack
	wheel *wheel
}

func (v inView) Layout(objects []Object, size fyne.Size) {
	v.stack.Layout(objects, size)
	if scroll := v.wheel.scroll; scroll != nil {
		scroll.Offset.Y = min(scroll.Offset.Y, max(size.Height-scroll.Size().Height, 0))
	}
}

package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const (
	controlRadius = 7
	cardRadius    = 10
)

// Box is a rounded surface behind its content.
type Box struct {
	widget.BaseWidget
	Content      Object
	Fill, Stroke Color
	Radius       float32

	veil    Color
	focused bool
}

// NewBox returns a box with no border.
func NewBox(fill Color, radius float32, content Object) *Box {
	b := &Box{Content: content, Fill: fill, Radius: radius}
	b.ExtendBaseWidget(b)
	return b
}

// Recolor changes the fill.
func (b *Box) Recolor(fill Color) {
	if fill != b.Fill {
		b.Fill = fill
		b.Refresh()
	}
}

// CreateRenderer is for Fyne.
func (b *Box) CreateRenderer() fyne.WidgetRenderer {
	r := &boxRenderer{box: b}
	r.paint()
	return r
}

type boxRenderer struct {
	box        *Box
	back, veil canvas.Rectangle
}

func (r *boxRenderer) paint() {
	b := r.box
	r.back.FillColor, r.back.CornerRadius, r.back.StrokeColor, r.back.StrokeWidth = paint(b.Fill), b.Radius, paint(b.Stroke), 0
	if b.focused {
		r.back.StrokeColor, r.back.StrokeWidth = paint(Ink), 2
	} else if b.Stroke != "" {
		r.back.StrokeWidth = 1
	}
	r.veil.FillColor, r.veil.CornerRadius, r.veil.Hidden = paint(b.veil), b.Radius, b.veil == ""
}

func (r *boxRenderer) Refresh() {
	r.paint()
	r.Layout(r.box.Size())
	r.back.Refresh()
	r.box.Content.Refresh()
}

func (r *boxRenderer) Layout(size fyne.Size) {
	for _, o := range r.Objects() {
		o.Resize(size)
	}
}

func (r *boxRenderer) MinSize() fyne.Size { return r.box.Content.MinSize() }
func (r *boxRenderer) Objects() []Object  { return []Object{&r.back, r.box.Content, &r.veil} }
func (r *boxRenderer) Destroy()           {}

// Pressable is a Box that acts when it is clicked, or on Space or Enter once Tab has reached it.
type Pressable struct {
	Box
	OnPress func()
	// PointerOnly makes it deaf to keys, for what a stray key must never do.
	PointerOnly bool

	// still keeps it from lighting up under the pointer.
	still    bool
	disabled bool
}

// NewPressable returns a Pressable with no fill.
func NewPressable(content Object, onPress func()) *Pressable {
	p := &Pressable{OnPress: onPress}
	p.Content, p.Radius = content, controlRadius
	p.ExtendBaseWidget(p)
	return p
}

// SetEnabled fades it and makes it deaf, or undoes that.
func (p *Pressable) SetEnabled(enabled bool) {
	if p.disabled == enabled {
		p.disabled, p.veil = !enabled, ""
		if p.disabled {
			p.veil = faded
		}
		p.Refresh()
	}
}

// Tapped is for Fyne.
func (p *Pressable) Tapped(*fyne.PointEvent) {
	if !p.disabled {
		p.OnPress()
	}
}

// TypedKey is for Fyne.
func (p *Pressable) TypedKey(key *fyne.KeyEvent) {
	if !p.PointerOnly && (key.Name == fyne.KeySpace || key.Name == fyne.KeyReturn) {
		p.Tapped(nil)
	} else if on := fyne.CurrentApp().Driver().CanvasForObject(p); on != nil && on.OnTypedKey() != nil {
		on.OnTypedKey()(key) // Escape closes a sheet wherever the focus is.
	}
}

// TypedRune is for Fyne.
func (p *Pressable) TypedRune(rune) {}

// FocusGained is for Fyne.
func (p *Pressable) FocusGained() { p.focused = !p.PointerOnly; p.Refresh() }

// FocusLost is for Fyne.
func (p *Pressable) FocusLost() { p.focused = false; p.Refresh() }

// MouseIn is for Fyne.
func (p *Pressable) MouseIn(*desktop.MouseEvent) { p.hover(theme.ColorNameHover) }

// MouseMoved is for Fyne.
func (p *Pressable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut is for Fyne.
func (p *Pressable) MouseOut() { p.hover("") }

func (p *Pressable) hover(veil Color) {
	if !p.disabled && !p.still {
		p.veil = veil
		p.Refresh()
	}
}

// Cursor is for Fyne.
func (p *Pressable) Cursor() desktop.Cursor { return desktop.PointerCursor }

// Block is a plain patch of colour.
func Block(fill Color, width, height, radius float32) *Box {
	return NewBox(fill, radius, container.New(least{fyne.NewSize(width, height)}, Column(0)))
}

// Rule is a line between the rows of a Column.
func Rule() Object { return Block(Border, 1, 1, 0) }

// Frame is a Card's surface with no padding.
func Frame(content Object) *Box {
	b := NewBox(Surface, cardRadius, content)
	b.Stroke = Border
	return b
}

// Card groups rows on one surface, with a rule between them. It leaves out any that is nil.
func Card(rows ...Object) *Box {
	var ruled []Object
	for i, row := range present(rows) {
		ruled = append(ruled, When(i > 0, Rule()), Pad(16, 12, row))
	}
	return Frame(Column(0, ruled...))
}

// Tile is a card that can be pressed.
func Tile(content Object, onPress func()) *Pressable {
	p := NewPressable(Pad(16, 12, content), onPress)
	p.Fill, p.Stroke, p.Radius = Surface, Border, cardRadius
	return p
}

// Code sets a command or its output apart.
func Code(text *Text) *Box { return NewBox(Well, controlRadius, Pad(12, 8, text.Mono())) }

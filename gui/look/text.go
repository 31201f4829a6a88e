package look

import (
	"math"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"deskhand/core/text"
)

// MaxText is the most bytes that a Text shows. Of more it shows the start and the end.
const MaxText = 16 << 10

// The sizes of text.
const (
	SmallSize   = 13
	BodySize    = 14
	HeadingSize = 16
	TitleSize   = 22
)

type overflow int

const (
	widen overflow = iota
	clip
	wrap
)

// Text draws any text as it is: nothing in it is markup, and what would act or hide is written out.
type Text struct {
	widget.BaseWidget
	value    string
	overflow overflow
	size     float32
	style    fyne.TextStyle
	color    Color
	align    fyne.TextAlign
	rows     int
}

// Label is one line that is as wide as its text.
func Label(value string) *Text { return newText(value, widen) }

// Line is one line that ends in an ellipsis where it does not fit.
func Line(value string) *Text { return newText(value, clip) }

// Paragraph is as many lines as its text needs.
func Paragraph(value string) *Text { return newText(value, wrap) }

// Title names a screen.
func Title(value string) *Text { return Line(value).Bold().Sized(TitleSize) }

// Heading names a part of a screen.
func Heading(value string) *Text { return Paragraph(value).Bold().Sized(HeadingSize) }

// Note is a quiet paragraph.
func Note(value string) *Text { return Paragraph(value).Quiet() }

func newText(value string, overflow overflow) *Text {
	t := &Text{overflow: overflow, size: BodySize, color: Ink}
	t.value = t.inert(value)
	t.ExtendBaseWidget(t)
	return t
}

func (t *Text) inert(value string) string {
	if t.overflow != wrap {
		return text.Visible(text.Shorten(value, 1024))
	}
	return strings.ReplaceAll(text.VisibleLines(text.Shorten(value, MaxText)), "\t", "    ")
}

// Bold makes the text bold. Like the other styles, it is for a Text that is not yet shown.
func (t *Text) Bold() *Text { t.style.Bold = true; return t }

// Mono is for commands, paths and output. It breaks lines at any character, so that every space stays.
func (t *Text) Mono() *Text { t.style.Monospace, t.size = true, SmallSize; return t }

// Quiet makes the text small and grey.
func (t *Text) Quiet() *Text { return t.Sized(SmallSize).Tint(Muted) }

// Sized sets the size.
func (t *Text) Sized(size float32) *Text { t.size = size; return t }

// Tint sets the colour.
func (t *Text) Tint(color Color) *Text { t.color = color; return t }

// Aligned sets the alignment.
func (t *Text) Aligned(align fyne.TextAlign) *Text { t.align = align; return t }

// Tail gives a Paragraph a fixed height, in which its last rows show.
func (t *Text) Tail(rows int) *Text { t.rows = rows; return t }

// Set changes the text.
func (t *Text) Set(value string) { t.SetTinted(value, t.color) }

// SetTinted changes the text and its colour.
func (t *Text) SetTinted(value string, color Color) {
	if value = t.inert(value); value != t.value || color != t.color {
		t.value, t.color = value, color
		t.Refresh()
	}
}

// CreateRenderer is for Fyne.
func (t *Text) CreateRenderer() fyne.WidgetRenderer { return &textRenderer{text: t, width: -1} }

type textRenderer struct {
	text *Text
	// width is what lines were broken for.
	width float32
	lines []fyne.CanvasObject
}

func (r *textRenderer) lineHeight() float32 { return float32(math.Round(float64(r.text.size) * 1.45)) }

func (r *textRenderer) MinSize() fyne.Size {
	t := r.text
	if t.overflow == widen {
		return fyne.NewSize(float32(math.Ceil(float64(fyne.MeasureText(t.value, t.size, t.style).Width))), r.lineHeight())
	}
	return fyne.NewSize(2*t.size, r.lineHeight()*float32(max(len(r.lines), t.rows, 1)))
}

func (r *textRenderer) Layout(size fyne.Size) {
	if size.Width != r.width {
		r.width = size.Width
		r.draw()
	}
}

func (r *textRenderer) Refresh() {
	r.width = r.text.Size().Width
	r.draw()
	canvas.Refresh(r.text)
}

func (r *textRenderer) draw() {
	t := r.text
	advance := func(c rune) float32 { return fyne.MeasureText(string(c), t.size, t.style).Width }
	lines := []string{t.value}
	switch {
	case r.width <= 0:
		lines = nil
	case t.overflow == clip:
		lines[0] = clipLine(t.value, r.width, advance)
	case t.overflow == wrap:
		lines = wrapLines(t.value, r.width, advance, !t.style.Monospace)
	}
	if t.rows > 0 {
		lines = lines[max(len(lines)-t.rows, 0):]
	}
	for len(r.lines) < len(lines) {
		r.lines = append(r.lines, &canvas.Text{TextSize: t.size, TextStyle: t.style, Alignment: t.align})
	}
	r.lines = r.lines[:len(lines)]
	// Every font gets the same baseline, on a whole pixel: off one, Fyne stretches the line, which blurs it.
	space, ascent := fyne.CurrentApp().Driver().RenderedTextSize(" ", t.size, t.style, nil)
	top := float32(math.Ceil(float64(r.lineHeight())*0.75) - math.Ceil(float64(ascent)))
	for i, line := range lines {
		drawn := r.lines[i].(*canvas.Text)
		drawn.Text, drawn.Color = anchored(line), paint(t.color)
		drawn.Resize(fyne.NewSize(r.width, space.Height))
		drawn.Move(fyne.NewPos(0, top+float32(i)*r.lineHeight()))
	}
}

// anchored starts a line in our own font, since Fyne takes the baseline from the first character's: Chinese would sit low, and be cut.
func anchored(line string) string {
	if line != "" && line[0] >= utf8.RuneSelf {
		return "\u200b" + line
	}
	return line
}

func (r *textRenderer) Objects() []fyne.CanvasObject { return r.lines }
func (r *textRenderer) Destroy()                     {}

//go:build linux

package sight

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/software"

	"deskhand/gui/look"
)

const (
	// space is the blank that must stand after a whole label: more than lies between two words. A field leaves a pixel less before it.
	space = 6
	// piece is the width of the parts that are compared one by one, so that a single wrong letter counts.
	piece = 12
	// alike is the least correlation of each piece with the screen.
	alike = 0.8
)

// stencil is a text as Fyne draws it, with a blank margin. The loops over the whole screen are kept from the race detector, for speed.
type stencil struct {
	ink *image.Gray
	// dark and blank are a few points of its start that rule out most places quickly.
	dark, blank []image.Point
}

// drawing keeps parallel tests apart, since Fyne shares its fonts and caches.
var drawing sync.Mutex

// stencils draws a text in each style that the window uses.
func stencils(text string, whole bool) []stencil {
	drawing.Lock()
	defer drawing.Unlock()
	bold := fyne.TextStyle{Bold: true}
	var all []stencil
	for _, style := range []struct {
		size float32
		fyne.TextStyle
	}{
		{size: look.SmallSize}, {size: look.BodySize}, {look.SmallSize, fyne.TextStyle{Monospace: true}},
		{look.SmallSize, bold}, {look.BodySize, bold}, {look.HeadingSize, bold}, {look.TitleSize, bold},
	} {
		drawn := &canvas.Text{Text: text, Color: color.White, TextSize: style.size, TextStyle: style.TextStyle}
		c := software.NewTransparentCanvas()
		c.SetPadded(false)
		c.SetContent(drawn)
		all = append(all, newStencil(c.Capture(), whole))
	}
	return all
}

func newStencil(drawn image.Image, whole bool) stencil {
	full := gray(drawn)
	var box image.Rectangle
	for i, value := range full.Pix {
		if x, y := i%full.Stride, i/full.Stride; value > 0 {
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	box.Min, box.Max = box.Min.Sub(image.Pt(space-1, 1)), box.Max.Add(image.Pt(0, 1))
	if whole {
		box.Max.X += space
	}
	s := stencil{ink: image.NewGray(image.Rectangle{Max: box.Size()})}
	draw.Draw(s.ink, s.ink.Rect, full, box.Min, draw.Src)
	for x := range min(box.Dx(), 40) {
		for y := range box.Dy() {
			if s.ink.GrayAt(x, y).Y > 200 {
				s.dark = append(s.dark, image.Pt(x, y))
			} else if x > 0 && s.clearAround(x, y) {
				s.blank = append(s.blank, image.Pt(x, y))
			}
		}
	}
	for y := 0; whole && y < box.Dy(); y++ {
		s.blank = append(s.blank, image.Pt(box.Dx()-1, y), image.Pt(box.Dx()-3, y))
	}
	return s
}

// clearAround leaves room for the blur of the texts that Fyne draws itself.
func (s *stencil) clearAround(x, y int) bool {
	var ink uint8
	for i := range 9 {
		ink |= s.ink.GrayAt(x-1+i%3, y-1+i/3).Y
	}
	return ink == 0
}

func gray(picture image.Image) *image.Gray {
	g := image.NewGray(picture.Bounds())
	draw.Draw(g, g.Rect, picture, image.Point{}, draw.Src)
	return g
}

// find returns the middle of each place where the stencil stands on the screen, in any colour. Its first ink must be on an edge.
func (s *stencil) find(screen *image.Gray, edges []image.Point) []image.Point {
	if len(s.dark) == 0 {
		return nil
	}
	var found []image.Point
	size := s.ink.Rect.Size()
	room := image.Rect(1, 0, screen.Rect.Dx()-size.X-1, screen.Rect.Dy()-size.Y)
	for _, edge := range edges {
		if at := edge.Sub(s.dark[0]); at.In(room) && s.mayBe(screen.Pix[at.Y*screen.Stride+at.X:], screen.Stride) && s.is(screen, at.X, at.Y) {
			found = append(found, at.Add(size.Div(2)))
		}
	}
	return found
}

// edges returns the few points that differ from one just left of them.
//
//go:norace
func edges(screen *image.Gray) (points []image.Point) {
	for i, pix := 3, screen.Pix; i < len(pix); i++ {
		if pix[i] != pix[i-1] || pix[i] != pix[i-3] {
			points = append(points, image.Point{i % screen.Stride, i / screen.Stride})
		}
	}
	return points
}

//go:norace
func (s *stencil) mayBe(from []uint8, stride int) bool {
	for _, p := range s.dark {
		if here := from[p.Y*stride+p.X]; max(from[0], here)-min(from[0], here) < 12 {
			return false
		}
	}
	for _, p := range s.blank {
		if here := from[p.Y*stride+p.X]; max(from[0], here)-min(from[0], here) > 8 {
			return false
		}
	}
	return true
}

// brightness keeps the green of a screen, which carries most of it.
//
//go:norace
func brightness(screen *image.RGBA) *image.Gray {
	g := image.NewGray(screen.Rect)
	for i := range g.Pix {
		g.Pix[i] = screen.Pix[4*i+1]
	}
	return g
}

// is allows each piece to be a pixel off, since OpenGL stretches a line of text a little.
func (s *stencil) is(screen *image.Gray, x, y int) bool {
	for left := 0; left < s.ink.Rect.Dx(); left += piece / 2 {
		part := image.Rect(left, 0, left+piece, s.ink.Rect.Dy()).Intersect(s.ink.Rect)
		if max(s.likeness(part, screen, x, y), s.likeness(part, screen, x-1, y), s.likeness(part, screen, x+1, y)) < alike {
			return false
		}
	}
	return true
}

// likeness is the size of the correlation, so light on dark counts as much as dark on light.
//
//go:norace
func (s *stencil) likeness(part image.Rectangle, screen *image.Gray, x, y int) float64 {
	var n, a, b, aa, bb, ab float64
	for row := part.Min.Y; row < part.Max.Y; row++ {
		for column := part.Min.X; column < part.Max.X; column++ {
			ink, seen := float64(s.ink.Pix[row*s.ink.Stride+column]), float64(screen.Pix[(y+row)*screen.Stride+x+column])
			n, a, b, aa, bb, ab = n+1, a+ink, b+seen, aa+ink*ink, bb+seen*seen, ab+ink*seen
		}
	}
	if a < 4*255 {
		return 1 // Too little ink to judge by.
	}
	return math.Abs(n*ab-a*b) / math.Sqrt((n*aa-a*a)*(n*bb-b*b)+1)
}

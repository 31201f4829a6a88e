//go:build linux

// Package sight uses Deskhand's window as its owner does: it finds a text among the pixels of the screen, and really clicks it.
// The window needs no hook for that, and a text that is hidden, cut off or never painted is not found.
package sight

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"deskhand/test/desktop"
)

// Owner sits at a desktop. A text that its methods take is a whole label, or with a last * the start of one.
type Owner struct {
	t        testing.TB
	desktop  *desktop.Xorg
	x        *xgb.Conn
	root     xproto.Window
	pings    uint32
	stencils map[string][]stencil
}

// At seats an owner at the desktop.
func At(t testing.TB, d *desktop.Xorg) *Owner {
	t.Helper()
	x, err := xgb.NewConnDisplay(d.Getenv("DISPLAY"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(x.Close)
	o := &Owner{t: t, desktop: d, x: x, root: xproto.Setup(x).DefaultScreen(x).Root, stencils: map[string][]stencil{}}
	o.must(xtest.Init(x))
	// A window's answer to a ping comes to the root.
	o.must(xproto.ChangeWindowAttributesChecked(x, o.root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify}).Check())
	return o
}

func (o *Owner) must(err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatal(err)
	}
}

// WaitFor waits for a condition. If that fails the test, its log names a picture of the screen.
func (o *Owner) WaitFor(what string, condition func() bool) {
	o.t.Helper()
	defer func() {
		if o.t.Failed() {
			path := filepath.Join(os.TempDir(), "deskhand-"+filepath.Base(o.t.Name())+".png")
			o.desktop.Screenshot(path)
			o.t.Log("the screen is saved as", path)
		}
	}()
	o.desktop.WaitFor(what, func() bool {
		if condition() {
			return true
		}
		time.Sleep(glance)
		return false
	})
}

// Screen returns what the screen shows.
func (o *Owner) Screen() *image.RGBA {
	o.t.Helper()
	root := xproto.Setup(o.x).DefaultScreen(o.x)
	return o.part(image.Rect(0, 0, int(root.WidthInPixels), int(root.HeightInPixels)))
}

// Pixel returns the colour of one point of the screen.
func (o *Owner) Pixel(at image.Point) color.RGBA {
	o.t.Helper()
	return o.part(image.Rect(0, 0, 1, 1).Add(at)).RGBAAt(at.X, at.Y)
}

func (o *Owner) part(area image.Rectangle) *image.RGBA {
	o.t.Helper()
	reply, err := xproto.GetImage(o.x, xproto.ImageFormatZPixmap, xproto.Drawable(o.root), int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()), ^uint32(0)).Reply()
	o.must(err)
	return &image.RGBA{Pix: rgba(reply.Data), Stride: 4 * area.Dx(), Rect: area}
}

//go:norace
func rgba(pixels []byte) []byte {
	for i := 0; i < len(pixels); i += 4 {
		pixels[i], pixels[i+2], pixels[i+3] = pixels[i+2], pixels[i], 0xff
	}
	return pixels
}

// Find returns each place where the text stands now, from the top.
func (o *Owner) Find(text string) []image.Point {
	if o.stencils[text] == nil {
		start, cut := strings.CutSuffix(text, "*")
		o.stencils[text] = stencils(start, !cut)
	}
	screen := brightness(o.Screen())
	starts := edges(screen)
	var found []image.Point
	for _, s := range o.stencils[text] {
		found = append(found, s.find(screen, starts)...)
	}
	slices.SortFunc(found, func(a, b image.Point) int { return (a.Y-b.Y)*screen.Stride + a.X - b.X })
	var places []image.Point
	for _, at := range found {
		// A text also matches a pixel or two from where it stands.
		if !slices.ContainsFunc(places, func(p image.Point) bool { return at.Sub(p).In(image.Rect(-4, -4, 5, 5)) }) {
			places = append(places, at)
		}
	}
	return places
}

// glance is the pause between two looks, which leaves the processor to the window.
const glance = 60 * time.Millisecond

// See waits until the text stands still on the screen, and returns its places.
func (o *Owner) See(text string) []image.Point {
	o.t.Helper()
	var found []image.Point
	o.WaitFor("the text "+strconv.Quote(text), func() bool {
		before := found
		found = o.Find(text)
		return len(found) > 0 && slices.Equal(found, before)
	})
	return found
}

// SeeReady waits until the main button with this text is no longer faded, and returns its place.
func (o *Owner) SeeReady(text string) image.Point {
	o.t.Helper()
	at := o.See(text)[0]
	o.WaitFor(strconv.Quote(text)+" to be ready", func() bool {
		fill := o.Pixel(at.Sub(image.Pt(0, 12)))
		return fill.R < 100 && fill.G > 110
	})
	return at
}

// SeeNo waits until the text is not on the screen.
func (o *Owner) SeeNo(text string) {
	o.t.Helper()
	o.WaitFor("the text "+strconv.Quote(text)+" to go", func() bool { return len(o.Find(text)) == 0 })
}

// SeeCopied waits until the clipboard holds the text, among more or alone.
func (o *Owner) SeeCopied(text string) {
	o.t.Helper()
	o.WaitFor(strconv.Quote(text)+" to be copied", func() bool {
		copied, _ := o.desktop.Command("xclip", "-out", "-selection", "clipboard").Output() // It fails while there is none.
		return strings.Contains(string(copied), text)
	})
}

// Still returns the screen once it has stopped changing.
func (o *Owner) Still() *image.RGBA {
	o.t.Helper()
	now := o.Screen()
	o.WaitFor("the screen to stand still", func() bool {
		time.Sleep(4 * glance)
		before := now
		now = o.Screen()
		return bytes.Equal(before.Pix, now.Pix)
	})
	return now
}

// Menu waits for the panel to show a tray icon's menu, and returns where it is.
func (o *Owner) Menu() image.Rectangle {
	o.t.Helper()
	var area image.Rectangle
	o.WaitFor("the tray's menu", func() bool {
		tree, err := xproto.QueryTree(o.x, o.root).Reply()
		o.must(err)
		return slices.ContainsFunc(tree.Children, func(window xproto.Window) bool {
			state, stateErr := xproto.GetWindowAttributes(o.x, window).Reply()
			place, placeErr := xproto.GetGeometry(o.x, xproto.Drawable(window)).Reply()
			if stateErr != nil || placeErr != nil || !state.OverrideRedirect || state.MapState != xproto.MapStateViewable {
				return false
			}
			area = image.Rect(0, 0, int(place.Width), int(place.Height)).Add(image.Pt(int(place.X), int(place.Y)))
			return area.Min.X < 100 && area.Dy() > 80
		})
	})
	return area
}

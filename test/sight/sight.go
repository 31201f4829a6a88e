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

	"deskhand/test/desktop"
)

// Owner sits at a desktop. A text that its methods take is a whole label, or with a last * the start of one.
type Owner struct {
	t        testing.TB
	desktop  *desktop.Xorg
	x        *xgb.Conn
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
	return &Owner{t: t, desktop: d, x: x, stencils: map[string][]stencil{}}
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
	reply, err := xproto.GetImage(o.x, xproto.ImageFormatZPixmap, xproto.Drawable(root.Root), 0, 0, root.WidthInPixels, root.HeightInPixels, ^uint32(0)).Reply()
	if err != nil {
		o.t.Fatal(err)
	}
	return &image.RGBA{Pix: rgba(reply.Data), Stride: 4 * int(root.WidthInPixels), Rect: image.Rect(0, 0, int(root.WidthInPixels), int(root.HeightInPixels))}
}

//go:norace
func rgba(pixels []byte) []byte {
	for i := 0; i < len(pixels); i += 4 {
		pixels[i], pixels[i+2], pixels[i+3] = pixels[i+2], pixels[i], 0xff
	}
	return pixels
}

// Pixel returns the colour of one point of the screen.
func (o *Owner) Pixel(at image.Point) color.RGBA { return o.Screen().RGBAAt(at.X, at.Y) }

// Find returns each place where the text stands now, from the top.
func (o *Owner) Find(text string) []image.Point {
	if o.stencils[text] == nil {
		start, cut := strings.CutSuffix(text, "*")
		o.stencils[text] = stencils(start, !cut)
	}
	screen := brightness(o.Screen())
	var found []image.Point
	for _, s := range o.stencils[text] {
		found = append(found, s.find(screen)...)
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

// SeeNo waits until the text is not on the screen.
func (o *Owner) SeeNo(text string) {
	o.t.Helper()
	o.WaitFor("the text "+strconv.Quote(text)+" to go", func() bool { return len(o.Find(text)) == 0 })
}

// Click clicks the topmost place of the text.
func (o *Owner) Click(text string) {
	o.t.Helper()
	o.ClickAt(o.See(text)[0])
}

// ClickLast clicks the lowest place of the text, where a dialog has its buttons.
func (o *Owner) ClickLast(text string) {
	o.t.Helper()
	places := o.See(text)
	o.ClickAt(places[len(places)-1])
}

// ClickAt clicks a point of the screen.
func (o *Owner) ClickAt(at image.Point) {
	o.t.Helper()
	o.Point(at)
	o.desktop.Output("xdotool", "click", "--delay", "0", "1")
}

// Point moves the pointer.
func (o *Owner) Point(at image.Point) {
	o.t.Helper()
	o.desktop.Output("xdotool", "mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y))
}

// Type types text into what has the focus.
func (o *Owner) Type(text string) {
	o.t.Helper()
	o.desktop.Output("xdotool", "type", "--", text)
}

// Press presses keys, named as xdotool names them.
func (o *Owner) Press(keys ...string) {
	o.t.Helper()
	o.desktop.Output("xdotool", append([]string{"key"}, keys...)...)
}

// ScrollTo turns the wheel over the middle of the screen until the text shows.
func (o *Owner) ScrollTo(text string) {
	o.t.Helper()
	o.Point(image.Pt(700, 360))
	o.WaitFor("the text "+strconv.Quote(text)+" to scroll in", func() bool {
		if len(o.Find(text)) > 0 {
			return true
		}
		before := o.Screen().Pix
		o.desktop.Output("xdotool", "click", "--repeat", "4", "--delay", "0", "5")
		for limit := time.Now().Add(2 * time.Second); bytes.Equal(before, o.Screen().Pix) && time.Now().Before(limit); {
			time.Sleep(glance)
		}
		return false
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
		tree, err := xproto.QueryTree(o.x, xproto.Setup(o.x).DefaultScreen(o.x).Root).Reply()
		if err != nil {
			o.t.Fatal(err)
		}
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

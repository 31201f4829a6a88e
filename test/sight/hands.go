//go:build linux

package sight

import (
	"image"
	"strconv"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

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

// ClickAt clicks a point of the screen. Like every act, it returns once the window has drawn what that changes by itself.
func (o *Owner) ClickAt(at image.Point) {
	o.t.Helper()
	o.StartClick(at)
	// The window manager holds the pointer until it has passed a click on, so this move is seen only after that.
	o.Point(at.Add(image.Pt(1, 0)))
}

// StartClick is ClickAt for whoever times a click: it does not wait.
func (o *Owner) StartClick(at image.Point) {
	o.t.Helper()
	o.fake(xproto.MotionNotify, 0, at)
	o.button(xproto.ButtonIndex1)
}

// Point moves the pointer.
func (o *Owner) Point(at image.Point) {
	o.t.Helper()
	o.fake(xproto.MotionNotify, 0, at)
	o.desktop.WaitFor("the pointer to move", func() bool {
		pointer, err := xproto.QueryPointer(o.x, o.root).Reply()
		o.must(err)
		return image.Pt(int(pointer.RootX), int(pointer.RootY)) == at
	})
	o.settle()
}

// ScrollTo turns the wheel over the middle of the screen until the text shows.
func (o *Owner) ScrollTo(text string) {
	o.t.Helper()
	o.Point(image.Pt(700, 360))
	o.WaitFor("the text "+strconv.Quote(text)+" to scroll in", func() bool {
		if len(o.Find(text)) > 0 {
			return true
		}
		for range 4 {
			o.button(xproto.ButtonIndex5)
		}
		o.settle()
		return false
	})
}

// Type types text into what has the focus.
func (o *Owner) Type(text string) {
	o.t.Helper()
	o.desktop.Output("xdotool", "type", "--delay", "0", "--", text)
	o.settle()
}

// Press presses keys, named as xdotool names them.
func (o *Owner) Press(keys ...string) {
	o.t.Helper()
	for _, key := range keys {
		// With no delay, a busy machine cannot hold a key long enough for it to repeat.
		o.desktop.Output("xdotool", "key", "--delay", "0", key)
		o.settle()
	}
}

func (o *Owner) button(number byte) {
	o.t.Helper()
	o.fake(xproto.ButtonPress, number, image.Point{})
	o.fake(xproto.ButtonRelease, number, image.Point{})
}

func (o *Owner) fake(event, detail byte, at image.Point) {
	o.t.Helper()
	o.must(xtest.FakeInputChecked(o.x, event, detail, 0, o.root, int16(at.X), int16(at.Y), 0).Check())
}

// settle waits until Deskhand's window, if it has the focus, has taken all input and drawn a frame since.
// Fyne takes events and draws by turns, so its answer to a later ping comes after that frame.
func (o *Owner) settle() {
	o.t.Helper()
	focus, err := xproto.GetInputFocus(o.x).Reply()
	o.must(err)
	ours := func() bool {
		title, err := xproto.GetProperty(o.x, false, focus.Focus, xproto.AtomWmName, xproto.GetPropertyTypeAny, 0, 8).Reply()
		return err == nil && string(title.Value) == "Deskhand"
	}
	protocols, ping := o.atom("WM_PROTOCOLS"), o.atom("_NET_WM_PING")
	for range 3 {
		if !ours() {
			return
		}
		o.pings++
		data := xproto.ClientMessageDataUnionData32New([]uint32{uint32(ping), o.pings, uint32(focus.Focus), 0, 0})
		question := xproto.ClientMessageEvent{Format: 32, Window: focus.Focus, Type: protocols, Data: data}
		xproto.SendEvent(o.x, false, focus.Focus, xproto.EventMaskNoEvent, string(question.Bytes()))
		o.desktop.WaitFor("the window to answer or end", func() bool { return !ours() || o.pinged(ping) })
	}
}

func (o *Owner) pinged(ping xproto.Atom) bool {
	for event, _ := o.x.PollForEvent(); event != nil; event, _ = o.x.PollForEvent() {
		if answer, ok := event.(xproto.ClientMessageEvent); ok && answer.Data.Data32[0] == uint32(ping) && answer.Data.Data32[1] == o.pings {
			return true
		}
	}
	return false
}

func (o *Owner) atom(name string) xproto.Atom {
	o.t.Helper()
	reply, err := xproto.InternAtom(o.x, false, uint16(len(name)), name).Reply()
	o.must(err)
	return reply.Atom
}

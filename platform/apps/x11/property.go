package x11

import (
	"slices"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// property is a window's property that has been asked for. It can be read once.
type property struct {
	c      *connection
	cookie xproto.GetPropertyCookie
}

func (c *connection) get(window xproto.Window, name atom) property {
	// In units of four bytes. An app can make its properties as long as it likes.
	length := uint32(1 << 10)
	if window == c.root {
		length = 1 << 16
	}
	return property{c, xproto.GetProperty(c.Conn, false, window, c.atoms[name], xproto.GetPropertyTypeAny, 0, length)}
}

// numbers returns nil if the property is not set, or the window is gone.
func (p property) numbers() []uint32 {
	reply, err := p.cookie.Reply()
	if err != nil {
		return nil
	}
	return numbersOf(reply)
}

func numbersOf(reply *xproto.GetPropertyReply) []uint32 {
	if reply.Format != 32 {
		return nil
	}
	numbers := make([]uint32, reply.ValueLen)
	for i := range numbers {
		numbers[i] = xgb.Get32(reply.Value[4*i:])
	}
	return numbers
}

func (p property) window() xproto.Window { return firstWindow(p.numbers()) }

func firstWindow(numbers []uint32) xproto.Window {
	if len(numbers) > 0 {
		return xproto.Window(numbers[0])
	}
	return xproto.WindowNone
}

func (p property) text() string {
	reply, err := p.cookie.Reply()
	if err != nil || reply.Format != 8 {
		return ""
	}
	if reply.Type == xproto.AtomString || reply.Type == p.c.atoms[compoundText] {
		return decodeCompoundText(reply.Value)
	}
	return strings.ToValidUTF8(string(reply.Value), "\uFFFD")
}

// hasAny tells whether a list of atoms holds one of the names.
func (c *connection) hasAny(list []uint32, names ...atom) bool {
	return slices.ContainsFunc(names, func(name atom) bool { return slices.Contains(list, uint32(c.atoms[name])) })
}

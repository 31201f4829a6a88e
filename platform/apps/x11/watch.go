package x11

import (
	"context"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform/apps/wayland/session"
)

// Watch implements adapter.Windows. It has a connection of its own, so that no event reaches us once it has ended.
func (x *Windows) Watch(ctx context.Context) (<-chan struct{}, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c, err := connect(limited, x.env())
	if err != nil {
		return nil, interrupted(ctx, limited, err)
	}
	keep := context.AfterFunc(limited, c.close)
	c.follow(c.root)
	c.followClients()
	if !keep() || c.socket.broken.Load() {
		c.close()
		return nil, interrupted(ctx, limited, errLost())
	}

	changes := session.NewChanges()
	go func() {
		defer context.AfterFunc(ctx, c.close)()
		for {
			// An error here is about a window that went before we could follow it.
			event, err := c.WaitForEvent()
			if changed, ok := event.(xproto.PropertyNotifyEvent); ok && changed.Atom == c.atoms[netClientList] {
				c.followClients()
			}
			changes.Signal()
			if event == nil && err == nil {
				return
			}
		}
	}()
	return changes, nil
}

// follow asks for an event whenever a property of the window changes, and when the window ends.
func (c *connection) follow(window xproto.Window) {
	xproto.ChangeWindowAttributes(c.Conn, window, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange | xproto.EventMaskStructureNotify})
}

func (c *connection) followClients() {
	for _, number := range c.get(c.root, netClientList).numbers() {
		c.follow(xproto.Window(number))
	}
	c.Sync()
}

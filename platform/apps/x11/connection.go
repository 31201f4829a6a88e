package x11

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
	"deskhand/platform/proc"
)

// connection serves one goroutine at a time. Once its socket is broken, everything that it reads is empty.
type connection struct {
	*xgb.Conn
	socket *socket
	root   xproto.Window
	atoms  map[atom]xproto.Atom
	// resourceMask covers the bits of a window's number that do not tell its client.
	resourceMask uint32
	tellsOwners  bool
}

func connect(ctx context.Context, env []string) (*connection, error) {
	const remedy = "Start Deskhand inside the desktop session."
	name := proc.Getenv(env, "DISPLAY")
	if name == "" {
		return nil, noDisplay("There is no desktop: neither DISPLAY nor WAYLAND_DISPLAY is set.", remedy)
	}
	c, err := open(ctx, name, env)
	if err != nil {
		return nil, noDisplay(fmt.Sprintf("The X display %q cannot be reached (%v).", name, err), remedy)
	}
	defer context.AfterFunc(ctx, c.close)()
	if c.isXWayland() {
		c.close()
		return nil, &platform.UnavailableError{
			Reason: "This is a Wayland desktop, but WAYLAND_DISPLAY is not set, and XWayland knows only some of its windows.",
			Remedy: remedy,
		}
	}
	return c, nil
}

func noDisplay(reason, remedy string) error {
	return &adapter.NoDisplayError{UnavailableError: platform.UnavailableError{Reason: reason, Remedy: remedy}}
}

func open(ctx context.Context, name string, env []string) (*connection, error) {
	d, err := parseDisplay(name)
	if err != nil {
		return nil, err
	}
	c := &connection{atoms: map[atom]xproto.Atom{}}
	if c.socket, err = dial(ctx, d, env); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, c.close)()
	if err := c.setUp(d.screen); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *connection) setUp(screen int) (err error) {
	// xgb would print on standard error what it also returns, and has only this one logger.
	xgb.Logger.SetOutput(io.Discard)
	if c.Conn, err = xgb.NewConnNet(c.socket); err != nil {
		return err
	}
	setup := xproto.Setup(c.Conn)
	if screen >= len(setup.Roots) {
		return errors.New("it has no such screen")
	}
	c.root, c.resourceMask = setup.Roots[screen].Root, setup.ResourceIdMask

	cookies := map[atom]xproto.InternAtomCookie{}
	c.socket.batch(func() {
		for _, name := range allAtoms() {
			cookies[name] = xproto.InternAtom(c.Conn, false, uint16(len(name)), string(name))
		}
	})
	for name, cookie := range cookies {
		reply, err := cookie.Reply()
		if err != nil {
			return err
		}
		c.atoms[name] = reply.Atom
	}
	c.tellsOwners = res.Init(c.Conn) == nil
	return nil
}

// close also ends xgb's goroutines, and every wait for a reply.
func (c *connection) close() { _ = c.socket.Close() }

// isXWayland goes by the extension that XWayland has had since 23.1, and before that by the server's program.
func (c *connection) isXWayland() bool {
	const extension = "XWAYLAND"
	if reply, err := xproto.QueryExtension(c.Conn, uint16(len(extension)), extension).Reply(); err == nil && reply.Present {
		return true
	}
	program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", c.owners().pid(c.root)))
	return filepath.Base(program) == "Xwayland"
}

// dropEvents discards the keyboard events that every client gets unasked, which would in the end block xgb's reader.
func (c *connection) dropEvents() {
	for {
		if event, err := c.PollForEvent(); event == nil && err == nil {
			return
		}
	}
}

// owners tells the process behind each window. The server knows that from the client's socket,
// whereas _NET_WM_PID is the client's own word, and wrong for one in a sandbox or on another computer.
type owners struct {
	pids map[uint32]int
	mask uint32
}

func (c *connection) owners() owners { return c.askOwners()() }

// askOwners returns a function that waits for the answer.
func (c *connection) askOwners() func() owners {
	o := owners{pids: map[uint32]int{}, mask: c.resourceMask}
	if !c.tellsOwners {
		return func() owners { return o }
	}
	cookie := res.QueryClientIds(c.Conn, 1, []res.ClientIdSpec{{Mask: res.ClientIdMaskLocalClientPID}})
	return func() owners {
		if reply, err := cookie.Reply(); err == nil {
			for _, id := range reply.Ids {
				if len(id.Value) == 1 {
					o.pids[id.Spec.Client] = int(id.Value[0])
				}
			}
		}
		return o
	}
}

func (o owners) pid(window xproto.Window) int { return o.pids[uint32(window)&^o.mask] }

// tellManager sends the window manager a request about a window.
func (c *connection) tellManager(about xproto.Window, message atom, first uint32) error {
	return c.send(c.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, about, message, first)
}

// send sends a client message. Its second number is a time in each that we send, and 0 means now.
func (c *connection) send(to xproto.Window, mask uint32, about xproto.Window, message atom, first uint32) error {
	event := xproto.ClientMessageEvent{
		Format: 32,
		Window: about,
		Type:   c.atoms[message],
		Data:   xproto.ClientMessageDataUnionData32New([]uint32{first, 0, 0, 0, 0}),
	}
	return xproto.SendEventChecked(c.Conn, false, to, mask, string(event.Bytes())).Check()
}

package wlroots

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"sync"
	"time"
)

// The parts of wayland.xml that are used.
const (
	displayObject = 1

	displaySync        = 0
	displayGetRegistry = 1
	registryBind       = 0

	displayError    = 0
	displayDeleteID = 1
	registryGlobal  = 0
)

// writeTimeout gives up on a compositor that has left so much unread that the socket is full.
const writeTimeout = time.Second

// handler takes the events of one object.
type handler func(event *message)

// connection is a Wayland client: it numbers objects and hands each its events.
type connection struct {
	socket net.Conn
	// ended is closed once no more events will come.
	ended chan struct{}

	// mu is held while a handler runs, and by callers of create, send and fail.
	mu       sync.Mutex
	handlers map[uint32]handler
	lastID   uint32
	freeIDs  []uint32
	err      error
}

func newConnection(socket net.Conn) *connection {
	c := &connection{socket: socket, ended: make(chan struct{}), lastID: displayObject}
	c.handlers = map[uint32]handler{displayObject: c.onDisplay}
	go c.read()
	return c
}

func (c *connection) read() {
	defer close(c.ended)
	for events, open := bufio.NewReader(c.socket), true; open; {
		event, err := readMessage(events)
		c.mu.Lock()
		if err != nil {
			c.fail(fmt.Errorf("the compositor hung up: %w", err))
		} else if handle := c.handlers[event.object]; handle != nil {
			if handle(event); event.short {
				c.fail(errMalformed)
			}
		}
		open = c.err == nil
		c.mu.Unlock()
	}
}

func (c *connection) onDisplay(event *message) {
	switch event.opcode {
	case displayError:
		object, code, text := event.word(), event.word(), event.text()
		c.fail(fmt.Errorf("protocol error %d on object %d: %q", code, object, text))
	case displayDeleteID:
		id := event.word()
		delete(c.handlers, id)
		c.freeIDs = append(c.freeIDs, id)
	}
}

// create numbers a new object, whose request must be sent before mu is released.
func (c *connection) create(handle handler) (id uint32) {
	if last := len(c.freeIDs) - 1; last >= 0 {
		id, c.freeIDs = c.freeIDs[last], c.freeIDs[:last]
	} else {
		c.lastID++
		id = c.lastID
	}
	c.handlers[id] = handle
	return id
}

// send writes a request. A failure ends the connection, which the next roundTrip reports.
func (c *connection) send(request *message) {
	_ = c.socket.SetWriteDeadline(time.Now().Add(writeTimeout)) // On a closed socket the write fails too.
	if _, err := c.socket.Write(request.encode()); err != nil {
		c.fail(err)
	}
	_ = c.socket.SetWriteDeadline(time.Time{}) // Its timer would wake an idle process.
}

func (c *connection) fail(err error) {
	if c.err == nil {
		c.err = err
		_ = c.socket.Close()
	}
}

// roundTrip runs before under the lock, and returns once the compositor has dealt with all that was sent.
func (c *connection) roundTrip(ctx context.Context, before func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := make(chan struct{})
	answered := sync.OnceFunc(func() { close(done) })
	c.mu.Lock()
	before()
	c.send(request(displayObject, displaySync).withWord(c.create(func(*message) { answered() })))
	c.mu.Unlock()
	select {
	case <-done:
		return nil
	case <-c.ended:
		return c.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Disconnect ends the connection.
func (c *connection) Disconnect() {
	_ = c.socket.Close()
	<-c.ended
}

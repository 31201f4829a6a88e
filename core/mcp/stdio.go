package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"deskhand/core/action"
	"deskhand/core/api"
)

const (
	// maxLineBytes is well over what the engine takes, so that a call which is merely too large is refused as a tool error.
	maxLineBytes = 2 * api.MaxBodyBytes
	// lastAnswers bounds the wait for answers that are still owed when the input ends.
	lastAnswers = time.Second
)

// Serve speaks MCP on a pair of streams until in or ctx ends, either of which cancels the calls under way.
// It does not wait for a read of in that is blocked.
func Serve(ctx context.Context, registry action.Registry, caller Caller, in io.Reader, out io.Writer) error {
	present, leave := context.WithCancel(ctx)
	defer leave()
	conn := &lineConn{in: bufio.NewReaderSize(in, 64<<10), registry: registry, peer: peer{caller, present}, leave: leave, outbox: newOutbox(out)}
	session, err := newServer(registry).Connect(withPeer(present, caller), conn, nil)
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	select {
	case err = <-ended:
	case err = <-conn.broken:
	case <-ctx.Done():
	}
	return err
}

// lineConn carries a message on each line. The SDK's own transport ends the session, and every call in it,
// at the first line that it cannot read; it also drops what it owes when the input ends, and answers cancelled calls.
type lineConn struct {
	*outbox
	peer
	registry action.Registry
	in       *bufio.Reader
	leave    func()
	// queue holds what the SDK has yet to read.
	queue []jsonrpc.Message
	// greeted says that the client has sent initialize, before which the older versions allow no call.
	greeted bool
}

func (c *lineConn) Connect(context.Context) (sdk.Connection, error) { return c, nil }
func (c *lineConn) SessionID() string                               { return "" }
func (c *lineConn) Close() error                                    { return nil }

func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) {
	for len(c.queue) == 0 {
		line, err := c.readLine()
		if len(line) > maxLineBytes {
			c.send(rejection(fmt.Errorf("it is over %d MiB", maxLineBytes>>20)))
		} else if line = bytes.Trim(line, "\ufeff \t\r\n"); len(line) > 0 {
			c.accept(line)
		} else if err != nil {
			c.leave()
			c.drain(lastAnswers)
			return nil, err
		}
	}
	message := c.queue[0]
	c.queue[0], c.queue = nil, c.queue[1:]
	return message, nil
}

// readLine passes over the rest of a line once it is too long.
func (c *lineConn) readLine() ([]byte, error) {
	var line bytes.Buffer // It grows by doubling, and append would copy a long line five times over.
	for {
		part, err := c.in.ReadSlice('\n')
		if line.Len() <= maxLineBytes {
			line.Write(part)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line.Bytes(), err
		}
	}
}

// accept takes the message on a line, or the batch of them that version 2025-03-26 allows.
func (c *lineConn) accept(line []byte) {
	parts, to := []jsontext.Value{line}, new(reply)
	var batch []jsontext.Value
	if line[0] == '[' && json.Unmarshal(line, &batch, api.Lenient()) == nil && len(batch) > 0 {
		parts, to.batch = batch, true
	}
	to.owed = 1 // It holds the reply back until every part has been seen.
	for _, part := range parts {
		var err error
		if call, ok := readCall(part); ok && (c.greeted || call.sessionless) {
			err = c.start(call, to)
		} else {
			err = c.enqueue(part, to)
		}
		if err != nil {
			c.refuse(to, err)
		}
	}
	c.release(to)
}

func (c *lineConn) start(call directCall, to *reply) error {
	ctx, cancel := context.WithCancel(c.present)
	if err := c.expect(call.request(), to, cancel); err != nil {
		cancel()
		return err
	}
	go func() {
		defer cancel()
		c.settle(call.id, encode(call.respond(ctx, c.registry, c.caller, c.send)))
	}()
	return nil
}

func (c *lineConn) enqueue(part []byte, to *reply) error {
	message, err := decode(part)
	if req, ok := message.(*jsonrpc.Request); ok {
		c.greeted = c.greeted || req.Method == methodInitialize
		err = c.expect(req, to, nil)
	}
	if err == nil {
		c.queue = append(c.queue, message)
	}
	return err
}

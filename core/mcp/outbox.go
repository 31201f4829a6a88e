package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A reply is the one line that answers a line of input.
type reply struct {
	batch   bool
	owed    int
	answers [][]byte
}

type debt struct {
	to        *reply
	cancelled bool
	// end cancels a direct call. The SDK cancels the requests that it holds.
	end context.CancelFunc
}

// outbox writes the lines of a lineConn, and knows which requests are still owed an answer.
type outbox struct {
	// broken gives the first failure to write.
	broken chan error
	// settled is signalled when nothing is owed.
	settled chan struct{}

	mu   sync.Mutex
	out  io.Writer
	owed map[jsonrpc.ID]*debt
}

func newOutbox(out io.Writer) *outbox {
	return &outbox{out: out, owed: map[jsonrpc.ID]*debt{}, broken: make(chan error, 1), settled: make(chan struct{}, 1)}
}

// expect notes what an incoming request or notification means for the answers to come.
func (o *outbox) expect(req *jsonrpc.Request, to *reply, end context.CancelFunc) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if req.IsCall() {
		if o.owed[req.ID] != nil {
			return fmt.Errorf("the request %v is still under way", req.ID.Raw())
		}
		o.owed[req.ID] = &debt{to: to, end: end}
		to.owed++
	} else if req.Method == methodCancelled {
		if d := o.owed[cancelledID(req)]; d != nil {
			d.cancelled = true
			if d.end != nil {
				d.end()
			}
		}
	}
	return nil
}

func (o *outbox) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if res, ok := message.(*jsonrpc.Response); ok {
		o.settle(res.ID, data)
	} else {
		o.send(data)
	}
	return nil
}

// settle takes the answer to a request that was expected.
func (o *outbox) settle(id jsonrpc.ID, data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	d := o.owed[id]
	if d == nil {
		o.writeLine(data)
		return
	}
	delete(o.owed, id)
	// A client has forgotten a request that it cancelled, and takes an answer to it for a fault.
	if !d.cancelled {
		d.to.answers = append(d.to.answers, data)
	}
	o.pay(d.to)
	if len(o.owed) == 0 {
		offer(o.settled, struct{}{})
	}
}

// send writes a message that answers no request.
func (o *outbox) send(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.writeLine(data)
}

// refuse adds to a reply the answer to a part that is no request.
func (o *outbox) refuse(to *reply, cause error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	to.answers = append(to.answers, rejection(cause))
}

func (o *outbox) release(to *reply) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.pay(to)
}

func (o *outbox) pay(to *reply) {
	if to.owed--; to.owed > 0 || len(to.answers) == 0 {
		return
	}
	if to.batch {
		o.writeLine(slices.Concat([]byte("["), bytes.Join(to.answers, []byte(",")), []byte("]")))
	} else {
		o.writeLine(to.answers[0])
	}
}

func (o *outbox) writeLine(data []byte) {
	if _, err := o.out.Write(append(data, '\n')); err != nil {
		offer(o.broken, fmt.Errorf("the client no longer takes answers: %w", err))
	}
}

// drain waits until nothing is owed.
func (o *outbox) drain(limit time.Duration) {
	for timeout := time.After(limit); ; {
		o.mu.Lock()
		owed := len(o.owed)
		o.mu.Unlock()
		if owed == 0 {
			return
		}
		select {
		case <-o.settled:
		case <-timeout:
			return
		}
	}
}

func offer[T any](c chan<- T, value T) {
	select {
	case c <- value:
	default:
	}
}

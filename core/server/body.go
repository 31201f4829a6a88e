package server

import (
	"bytes"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/engine"
)

const (
	// smallBody is the size up to which a body is not worth counting.
	smallBody = 64 << 10
	// heldBytes is the most that one token's large requests may hold at once, so that no agent can fill the memory.
	heldBytes = 64 << 20
)

// bodies reads request bodies, within a budget for each token.
type bodies struct {
	mu   sync.Mutex
	held map[*engine.Caller]int64
}

type refusal struct {
	status int
	reason *action.Error
}

// read returns the body, or refuses one that is too large, too slow or not JSON. The caller calls release when it is done, in every case.
func (b *bodies) read(w http.ResponseWriter, r *http.Request, caller *engine.Caller) (body []byte, release func(), _ *refusal) {
	release = func() {}
	if r.ContentLength == 0 {
		return nil, release, nil
	}
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(api.StallLimit))
	turnDown := func(status int, reason *action.Error) ([]byte, func(), *refusal) {
		// A client that is cut off while it sends sees a broken pipe, and never the reason.
		if r.Header.Get("Expect") == "" && r.ContentLength <= 8*api.MaxBodyBytes {
			_, _ = io.CopyN(io.Discard, r.Body, 8*api.MaxBodyBytes)
		}
		return nil, release, &refusal{status, reason}
	}
	if r.ContentLength > api.MaxBodyBytes {
		return turnDown(http.StatusRequestEntityTooLarge, api.ErrTooLarge())
	}

	buffer := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), smallBody)+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(r.Body, smallBody+1))
	if err == nil && buffer.Len() > smallBody {
		size := r.ContentLength
		if size < 0 {
			size = api.MaxBodyBytes
		}
		if !b.hold(caller, size) {
			return turnDown(http.StatusTooManyRequests, action.Errorf(action.RateLimited,
				"this agent's requests that are under way hold %d MiB, which is the limit. Wait for one to finish.", heldBytes>>20))
		}
		release = func() { b.hold(caller, -size) }
		// Left to grow by itself, the buffer would take twice what is counted.
		buffer = bytes.NewBuffer(append(make([]byte, 0, size+1+bytes.MinRead), buffer.Bytes()...))
		_, err = buffer.ReadFrom(io.LimitReader(r.Body, int64(api.MaxBodyBytes+1-buffer.Len())))
	}
	if err != nil {
		return nil, release, &refusal{http.StatusBadRequest, action.Errorf(action.InvalidArguments, "the body did not arrive whole within %v. Send it again.", api.StallLimit)}
	}
	if buffer.Len() > api.MaxBodyBytes {
		return turnDown(http.StatusRequestEntityTooLarge, api.ErrTooLarge())
	}
	_ = control.SetReadDeadline(time.Time{})

	body = bytes.TrimPrefix(buffer.Bytes(), []byte("\ufeff"))
	// A call can be large, and its route finds the same faults as it reads it.
	if len(body) > 0 && r.URL.Path != api.CallPath && !jsontext.Value(body).IsValid(api.Lenient()) {
		return nil, release, &refusal{http.StatusBadRequest, notJSON()}
	}
	return body, release, nil
}

func notJSON() *action.Error {
	return action.Errorf(action.InvalidArguments, `the body is not JSON in UTF-8, or is nested too deeply. Send one object, such as {"action":"arinova.local.agent.info"}.`)
}

func (b *bodies) hold(caller *engine.Caller, size int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.held == nil {
		b.held = map[*engine.Caller]int64{}
	}
	total := b.held[caller] + size
	switch {
	case total > heldBytes:
		return false
	case total == 0:
		delete(b.held, caller)
	default:
		b.held[caller] = total
	}
	return true
}

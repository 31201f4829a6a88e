package engine

import (
	"context"
	"crypto/rand"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/events"
	"deskhand/core/policy"
	"deskhand/core/settings"
	"deskhand/core/text"
)

const (
	maxIDBytes = 200
	// maxFlights bounds what one agent can have waiting in the engine, whatever the action.
	maxFlights = 256
)

// flight is a call that is under way.
type flight struct {
	parts  *Parts
	caller *Caller
	// action is nil if the name is unknown, and unknown then says so.
	action  *action.Action
	unknown error
	cancel  context.CancelCauseFunc
	landed  chan struct{}

	// settings and agent are as they stood when the call was admitted.
	settings settings.Settings
	agent    policy.Agent
	mask     func(string) string

	request api.Request
	// line is the call in the history. Its ID is 0 until it is stored.
	line api.Call
}

func (c *Caller) newFlight(req api.Request, cancel context.CancelCauseFunc) *flight {
	if req.ID == "" {
		req.ID = rand.Text()[:16]
	}
	f := &flight{parts: &c.engine.parts, caller: c, cancel: cancel, landed: make(chan struct{}), request: req}
	f.line = api.Call{CallID: text.Shorten(req.ID, maxIDBytes), Agent: c.agent, DryRun: req.DryRun, StartedAt: time.Now()}
	if f.action, f.unknown = f.parts.Registry.Find(req.Action); f.action != nil {
		f.line.Action = f.action.FullName()
	} else {
		f.line.Action = text.Shorten(req.Action, maxIDBytes)
	}
	return f
}

var errQuitting = action.Errorf(action.Unavailable, "Deskhand is quitting, so the call did not run. Ask the owner to start it again.")

// admit registers the call. Unless the engine is quitting it must then land, even if it is refused.
func (e *Engine) admit(f *flight) error {
	e.mu.Lock()
	if e.closed {
		e.mu.Unlock()
		return errQuitting
	}
	others, sameID := 0, false
	for other := range e.flights {
		if other.caller == f.caller {
			others, sameID = others+1, sameID || other.request.ID == f.request.ID
		}
	}
	e.flights[f] = struct{}{}
	e.work.Add(1)
	e.mu.Unlock()

	// A change that this read misses comes after the registration, and so finds the call.
	switch known := f.readGrant(); {
	case !known:
		return errRevoked
	case len(f.request.ID) > maxIDBytes:
		return action.Errorf(action.InvalidArguments, "the call's id is over %d bytes. Use a shorter one, or none.", maxIDBytes)
	case sameID:
		return action.Errorf(action.Conflict, "a call with the id %q is still under way. Wait for its answer, or use another id.", f.request.ID)
	case others >= maxFlights:
		return action.Errorf(action.RateLimited, "this agent has %d calls under way, which is the limit. Wait for one to finish.", maxFlights)
	}
	return nil
}

var errRevoked = action.Errorf(action.PermissionDenied, "the owner has revoked this token. Ask for a new one.")

// readGrant takes what the agent may do now, and tells whether the caller is still that agent.
func (f *flight) readGrant() bool {
	f.settings = f.parts.Settings.Current()
	agent, known := f.settings.Agent(f.caller.agent)
	f.agent, f.mask = agent, f.parts.Env.Mask(agent)
	f.caller.engine.mu.Lock()
	defer f.caller.engine.mu.Unlock()
	return known && !f.caller.revoked
}

func (e *Engine) land(f *flight) {
	e.mu.Lock()
	delete(e.flights, f)
	e.mu.Unlock()
	close(f.landed)
	e.parts.Feed.Changed(events.Calls)
	e.work.Done()
}

// Cancel ends a call of this agent's, and returns once it has ended.
func (c *Caller) Cancel(id string) error {
	cause := action.Errorf(action.Cancelled, "the call was cancelled at the agent's request. Check what it did before you repeat it.")
	cancelled := c.engine.cancel(cause, func(f *flight) bool { return f.caller == c && f.request.ID == id })
	if len(cancelled) == 0 {
		return action.Errorf(action.NotFound, "this agent has no call %.200q under way. It may have finished.", id)
	}
	awaitLanding(cancelled)
	return nil
}

// cancel ends the wanted calls, without waiting for them.
func (e *Engine) cancel(cause error, wanted func(*flight) bool) []*flight {
	e.mu.Lock()
	defer e.mu.Unlock()
	var cancelled []*flight
	for f := range e.flights {
		if wanted(f) {
			f.cancel(cause)
			cancelled = append(cancelled, f)
		}
	}
	return cancelled
}

// patience is how long an ended call is waited for. It is longer than ending a command can take,
// and bounded since a call can hang in the kernel, on a lost network drive.
const patience = 5 * time.Second

func awaitLanding(flights []*flight) {
	giveUp := time.After(patience)
	for _, f := range flights {
		select {
		case <-f.landed:
		case <-giveUp:
			return
		}
	}
}

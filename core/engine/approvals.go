package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/events"
	"deskhand/core/policy"
	"deskhand/core/text"
)

// maxApprovals is how many calls of one agent may wait for the owner at once.
const maxApprovals = 16

type approval struct {
	api.Approval
	// allowed gets the answer from whoever takes the approval off the list.
	allowed chan bool
}

// ask waits for the owner to allow the launch, and returns the plan to run.
func (f *flight) ask(ctx context.Context, launch *policy.Launch, decoded any) (plan action.Plan[any], err error) {
	e := f.caller.engine
	program, _ := os.Stat(launch.Program)
	deadline, _ := ctx.Deadline()
	command, canAlways := launch.Entry()
	// The settings file holds no secrets.
	canAlways = canAlways && command.Masked(f.mask) == command.String()
	a := &approval{allowed: make(chan bool, 1), Approval: api.Approval{
		// An id is never used again, so a late answer cannot fit another call.
		ID: strings.ToLower(rand.Text()[:8]), Agent: f.agent.Name, Action: f.line.Action, Reason: f.line.Reason,
		Launch: *launch, CanAlways: canAlways, AskedAt: time.Now(), ExpiresAt: deadline,
	}}
	if err := e.post(a); err != nil {
		return plan, err
	}
	go e.parts.Tell(a.Agent+" asks to run a program", text.Shorten(text.Visible(command.Masked(f.mask)), 200)+"\nAnswer in the Deskhand window, or see `deskhand approvals`.")

	select {
	case allowed := <-a.allowed:
		if !allowed {
			return plan, action.Errorf(action.NotApproved, "the owner denied this command. Do not send it again unless they ask for it.")
		}
	case <-ctx.Done():
		e.take(a.ID)
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return plan, action.Errorf(action.NotApproved, "the owner did not answer in time, so the command did not run. Ask them, and then send it again.")
		}
		return plan, ctx.Err()
	}

	// The wait was long, so the grant and the disk are looked at again.
	if !f.readGrant() {
		return plan, errRevoked
	}
	if f.settings.Paused {
		return plan, errPaused
	}
	if plan, _, err = f.authorise(ctx, decoded); err != nil {
		return plan, err
	}
	if now, err := os.Stat(plan.Launch.Program); !reflect.DeepEqual(plan.Launch, launch) || (program != nil && (err != nil || !sameVersion(program, now))) {
		return plan, action.Errorf(action.NotApproved, "the program or its folder changed while the call waited, so the approval does not fit it. Send it again.")
	}
	return plan, nil
}

func sameVersion(a, b os.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (e *Engine) post(a *approval) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	waiting := 0
	for _, other := range e.approvals {
		if other.Agent == a.Agent {
			waiting++
		}
	}
	if waiting >= maxApprovals {
		return action.Errorf(action.RateLimited, "this agent has %d calls waiting for the owner, which is the limit. Wait for an answer.", maxApprovals)
	}
	e.approvals = append(e.approvals, a)
	e.parts.Feed.Changed(events.Approvals)
	return nil
}

// take removes an approval from the list, and returns it if it was there.
func (e *Engine) take(id string) *approval {
	e.mu.Lock()
	defer e.mu.Unlock()
	i := slices.IndexFunc(e.approvals, func(a *approval) bool { return a.ID == id })
	if i < 0 {
		return nil
	}
	a := e.approvals[i]
	e.approvals = slices.Delete(e.approvals, i, i+1)
	e.parts.Feed.Changed(events.Approvals)
	return a
}

// Approvals lists the calls that wait for the owner, oldest first.
func (e *Engine) Approvals() []api.Approval {
	e.mu.Lock()
	defer e.mu.Unlock()
	list := make([]api.Approval, len(e.approvals))
	for i, a := range e.approvals {
		list[i] = a.Approval
	}
	return list
}

// Decide answers a waiting call.
func (e *Engine) Decide(d api.Decision) (api.Ack, error) {
	d.ID = strings.ToLower(strings.TrimSpace(d.ID))
	always := d.Allow && d.Always
	if always && slices.ContainsFunc(e.Approvals(), func(a api.Approval) bool { return a.ID == d.ID && !a.CanAlways }) {
		return api.Ack{}, action.Errorf(action.InvalidArguments, "a command with input, variables, a folder of tools or a secret in its arguments cannot be allowed always. Allow it once, or deny it.")
	}
	a := e.take(d.ID)
	if a == nil {
		return api.Ack{}, action.Errorf(action.NotFound, "no call is waiting as %.50q. It was answered or has given up, and nothing runs.", d.ID)
	}
	var ack api.Ack
	if always {
		entry, _ := a.Entry()
		grant, err := e.changeAgent(a.Agent, func(agent *policy.Agent) error {
			agent.CommandList = append(slices.Clone(agent.CommandList), entry)
			return nil
		})
		if ack = grant.Ack; err != nil {
			ack.Warning = "The command was allowed this once only: " + err.Error()
		}
	}
	a.allowed <- d.Allow
	return ack, nil
}

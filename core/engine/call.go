package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/policy"
)

// Call serves one call, and cancels it if ctx ends. Every outcome is in the response, so the error is always nil.
func (c *Caller) Call(ctx context.Context, req api.Request) (api.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	f := c.newFlight(req, cancel)
	err := c.engine.admit(f)
	if errors.Is(err, errQuitting) {
		return f.respond(nil, err), nil
	}
	defer c.engine.land(f)

	var result any
	if err == nil {
		result, err = f.fly(ctx, req.Arguments)
	}
	response := f.respond(result, err)
	f.recordOutcome(response, result)
	return response, nil
}

// fly takes an admitted call along the path.
func (f *flight) fly(ctx context.Context, arguments []byte) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, f.panicked(cause)
		}
	}()
	if f.settings.Paused {
		return nil, errPaused
	}
	if f.action == nil {
		return nil, f.unknown
	}
	decoded, err := f.action.Decode(arguments)
	if err != nil {
		return nil, err
	}
	deadline := f.action.Deadline(f.settings.Limits())
	ctx, cancel := f.limit(ctx, deadline)
	defer cancel()
	plan, mustAsk, err := f.authorise(ctx, decoded)
	if err != nil {
		return nil, explainEnd(ctx, err)
	}
	if f.line.DryRun {
		return dryRun{DryRun: true, NeedsApproval: mustAsk}, nil
	}
	if plan.Timeout > 0 && plan.Timeout < deadline {
		ctx, cancel = f.limit(ctx, plan.Timeout)
		defer cancel()
	}

	if err := f.recordStart(plan.Launch); err != nil {
		return nil, action.Errorf(action.Failed, "the call did not run, because it could not be recorded. Ask the owner to see to this: %v.", err)
	}
	if mustAsk {
		if plan, err = f.ask(ctx, plan.Launch, decoded); err != nil {
			return nil, explainEnd(ctx, err)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, explainEnd(ctx, err)
	}
	if result, err = plan.Run(ctx); err != nil {
		return nil, explainEnd(ctx, err)
	}
	if end, _ := ctx.Deadline(); !time.Now().Before(end) {
		return nil, action.Errorf(action.Timeout, "the call finished only after its deadline, and may have taken effect. Check before you repeat it.").With(result)
	}
	return result, nil
}

type dryRun struct {
	DryRun        bool `json:"dryRun"`
	NeedsApproval bool `json:"needsApproval,omitzero"`
}

var errPaused = action.Errorf(action.Paused, "the owner has paused Deskhand. Try again once they resume it.")

// authorise is the one place where permission is checked. It makes the action's own checks too, and changes nothing.
func (f *flight) authorise(ctx context.Context, decoded any) (plan action.Plan[any], mustAsk bool, err error) {
	agent := f.agent
	if needs := f.action.Needs; !agent.Can(needs) {
		return plan, false, action.Errorf(action.PermissionDenied, "%s needs the %s capability, which the agent %q does not have. "+
			"Ask the owner to grant it in the Deskhand window, or with `deskhand agent set`.", f.action.Name, needs, agent.Name)
	}
	call := &action.Call{Agent: agent, Folders: f.parts.Layout.Folders(agent), Limits: f.settings.Limits(), DryRun: f.line.DryRun, Continue: f.goOn, Mask: f.mask}
	if plan, err = f.action.Prepare(ctx, call, decoded); err != nil {
		return plan, false, err
	}
	unlisted := plan.Launch != nil && agent.Commands != policy.AnyCommand && !agent.Lists(plan.Launch)
	if unlisted && agent.Commands != policy.AskOwner {
		return plan, false, action.Errorf(action.PermissionDenied, "this command is not on the agent's command list, and one with env or binDir never is. "+
			"See the list with agent.info, or ask the owner to add to it.")
	}
	return plan, unlisted, nil
}

func (f *flight) limit(ctx context.Context, length time.Duration) (context.Context, context.CancelFunc) {
	return context.WithDeadlineCause(ctx, f.line.StartedAt.Add(length), action.TimeLimit(length))
}

// explainEnd puts the reason that ctx ended, if it has, in place of whatever error came of that.
func explainEnd(ctx context.Context, err error) error {
	coded := action.AsError(err)
	if ctx.Err() == nil || coded.Code == action.Timeout || coded.Code == action.Cancelled || coded.Code == action.NotApproved {
		return coded
	}
	return action.AsError(context.Cause(ctx)).With(coded.Details)
}

func (f *flight) panicked(cause any) error {
	f.parts.Log.Error("an action panicked", "action", f.line.Action, "cause", f.mask(fmt.Sprint(cause)), "stack", string(debug.Stack()))
	return action.Errorf(action.Failed, "Deskhand failed inside this call, which may have taken effect in part. Please report it, with %s.", f.parts.Dir.Log())
}

func (f *flight) respond(result any, err error) api.Response {
	response := api.Response{ID: f.line.CallID, Action: f.line.Action, Status: api.Success, DryRun: f.line.DryRun}
	if err == nil {
		response.Result, err = json.Marshal(result, jsontext.AllowInvalidUTF8(true))
	}
	if err != nil {
		response.Result, response.Error, response.Status = nil, action.AsError(err), api.Failure
		if response.Error.Code == action.Cancelled {
			response.Status = api.Cancelled
		}
	}
	return response
}

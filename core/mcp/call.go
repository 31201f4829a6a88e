package mcp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/home"
)

const (
	// reasonKey is where in a call's _meta a client may tell the owner why it calls.
	reasonKey     = "deskhand/reason"
	progressEvery = time.Second
)

// toolCall is the parameters of a tools/call.
type toolCall struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Meta      map[string]any `json:"_meta"`
}

// run carries the call out. Its error is one of the protocol.
func (c toolCall) run(ctx context.Context, registry action.Registry, caller Caller, report func(*sdk.ProgressNotificationParams)) (got answer, err *jsonrpc.Error) {
	// A call may have a goroutine of its own, where a panic would end the app and every agent's work.
	defer func() {
		if fault := recover(); fault != nil {
			got, err = failure(action.Errorf(action.Failed, "Deskhand failed inside: %v. Check whether the call took effect before you repeat it.", fault))
		}
	}()
	if token := c.Meta["progressToken"]; token != nil {
		defer reportProgress(ctx, token, report)()
	}

	reason, _ := c.Meta[reasonKey].(string)
	res, fault := caller.Call(ctx, api.Request{Action: actionName(registry, c.Name), Arguments: c.Arguments, Reason: reason})
	switch {
	case fault != nil:
		return failure(unanswered(fault))
	case res.Status == api.Success:
		return answer{object: res.Result}, nil
	case res.Error.Code == action.UnknownAction:
		// The specification makes this one refusal an error of the protocol.
		return answer{}, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("there is no tool %.100q. Use a name from tools/list.", c.Name)}
	}
	return failure(res.Error)
}

// unanswered explains a call to which the engine gave no answer.
func unanswered(err error) *action.Error {
	switch {
	case errors.Is(err, home.ErrNotRunning):
		return action.Errorf(action.Unavailable, "the Deskhand app is not running, so nothing was done. "+
			"Ask the owner to start `deskhand-tray`, or `deskhand serve` where there is no desktop. Then call again.")
	case errors.Is(err, context.Canceled):
		return action.Errorf(action.Cancelled, "the call was cancelled, or its client left. Check what it had done before you repeat it.")
	}
	return action.AsError(err)
}

// reportProgress tells the client that the call is alive, which lets it wait longer. Nothing is sent once stop has returned.
func reportProgress(ctx context.Context, token any, report func(*sdk.ProgressNotificationParams)) (stop func()) {
	stopped, done := make(chan struct{}), make(chan struct{})
	first := time.AfterFunc(progressEvery, func() {
		defer close(done)
		for waited := progressEvery; ctx.Err() == nil; waited += progressEvery {
			report(&sdk.ProgressNotificationParams{ProgressToken: token, Progress: waited.Seconds(), Message: "No answer yet after " + waited.String()})
			select {
			case <-stopped:
				return
			case <-time.After(progressEvery):
			}
		}
	})
	return func() {
		if !first.Stop() {
			close(stopped)
			<-done
		}
	}
}

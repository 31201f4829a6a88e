package mcp

import (
	"context"
	"errors"
	"fmt"
	"sync"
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

func callTool(ctx context.Context, registry action.Registry, req *sdk.CallToolRequest) (result *sdk.CallToolResult, err error) {
	// The SDK runs this on a goroutine of its own, where a panic would end the app and every agent's work.
	defer func() {
		if fault := recover(); fault != nil {
			result, err = failure(action.Errorf(action.Failed, "Deskhand failed inside: %v. Check whether the call took effect before you repeat it.", fault))
		}
	}()
	from := ctx.Value(peerKey{}).(peer)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(from.present, cancel)()
	if token := req.Params.GetProgressToken(); token != nil {
		defer reportProgress(ctx, req.Session, token)()
	}

	reason, _ := req.Params.Meta[reasonKey].(string)
	res, err := from.caller.Call(ctx, api.Request{Action: actionName(registry, req.Params.Name), Arguments: jsontext.Value(req.Params.Arguments), Reason: reason})
	switch {
	case err != nil:
		return failure(unanswered(err))
	case res.Status == api.Success:
		return answer(res.Result), nil
	case res.Error.Code == action.UnknownAction:
		// The specification makes this one refusal an error of the protocol.
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("there is no tool %.100q. Use a name from tools/list.", req.Params.Name)}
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
func reportProgress(ctx context.Context, session *sdk.ServerSession, token any) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for waited := progressEvery; ; waited += progressEvery {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressEvery):
				// A client that is gone ends the call by another way.
				_ = session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: waited.Seconds(), Message: "No answer yet after " + waited.String()})
			}
		}
	})
	return func() {
		cancel()
		reporter.Wait()
	}
}

package mcp

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"deskhand/core/action"
	"deskhand/core/api"
)

// From this version on there is no initialize: each request names its version, and over HTTP it is cancelled by closing it.
const sessionless = "2026-07-28"

// A directCall is a well-formed tools/call, which is answered without the SDK. The SDK parses a call up to
// six times, each with a fresh 32 KiB buffer, and its answer three times. It still gets every other message.
type directCall struct {
	toolCall
	id          jsonrpc.ID
	sessionless bool
}

func readCall(req *jsonrpc.Request) (call directCall, ok bool) {
	if req.Method != methodCall || !req.IsCall() || json.Unmarshal(req.Params, &call.toolCall, api.Lenient()) != nil || call.Name == "" {
		return call, false
	}
	version := call.Meta[sdk.MetaKeyProtocolVersion]
	_, hasCapabilities := call.Meta[sdk.MetaKeyClientCapabilities].(map[string]any)
	call.id, call.sessionless = req.ID, version == sessionless
	return call, version == nil || call.sessionless && hasCapabilities
}

type textContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type toolResult struct {
	Meta       map[string]any `json:"_meta,omitzero"`
	Content    [1]textContent `json:"content"`
	Structured jsontext.Value `json:"structuredContent"`
	IsError    bool           `json:"isError,omitzero"`
	ResultType string         `json:"resultType,omitzero"`
}

// respond runs the call, gives its notifications to notify, and returns the message that answers it.
func (c directCall) respond(ctx context.Context, registry action.Registry, caller Caller, notify func(message []byte)) envelope {
	got, err := c.run(ctx, registry, caller, func(report *sdk.ProgressNotificationParams) {
		notify(encode(envelope{Method: methodProgress, Params: report}))
	})
	if err != nil {
		return envelope{ID: c.id.Raw(), Error: err}
	}
	result := toolResult{Content: [1]textContent{{"text", got.text()}}, Structured: got.object, IsError: got.failed}
	if c.sessionless {
		result.Meta, result.ResultType = map[string]any{sdk.MetaKeyServerInfo: identity()}, "complete"
	}
	return envelope{ID: c.id.Raw(), Result: &result}
}

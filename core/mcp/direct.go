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

func readCall(message []byte) (directCall, bool) {
	var wire struct {
		Version string   `json:"jsonrpc"`
		ID      any      `json:"id"`
		Method  string   `json:"method"`
		Params  toolCall `json:"params"`
	}
	if json.Unmarshal(message, &wire, api.Lenient()) != nil || wire.Version != "2.0" || wire.Method != methodCall || wire.Params.Name == "" {
		return directCall{}, false
	}
	id, _ := jsonrpc.MakeID(wire.ID) // A failure leaves it invalid.
	version := wire.Params.Meta[sdk.MetaKeyProtocolVersion]
	_, hasCapabilities := wire.Params.Meta[sdk.MetaKeyClientCapabilities].(map[string]any)
	call := directCall{toolCall: wire.Params, id: id, sessionless: version == sessionless}
	return call, id.IsValid() && (version == nil || call.sessionless && hasCapabilities)
}

// request returns the call without its parameters.
func (c directCall) request() *jsonrpc.Request { return &jsonrpc.Request{ID: c.id, Method: methodCall} }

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

package mcp

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"deskhand/core/api"
)

const (
	methodInitialize = "initialize"
	methodCall       = "tools/call"
	methodProgress   = "notifications/progress"
	methodCancelled  = "notifications/cancelled"
)

// decode reads one message. It reads a request itself, since the SDK takes two fresh 32 KiB buffers for each.
func decode(data []byte) (jsonrpc.Message, error) {
	var wire struct {
		Version string         `json:"jsonrpc"`
		ID      any            `json:"id"`
		Method  string         `json:"method"`
		Params  jsontext.Value `json:"params"`
	}
	if err := json.Unmarshal(data, &wire, api.Lenient()); err != nil {
		return nil, err
	}
	if wire.Version != "2.0" || wire.Method == "" {
		return jsonrpc.DecodeMessage(data)
	}
	id, err := jsonrpc.MakeID(wire.ID)
	if err != nil {
		return nil, err
	}
	return &jsonrpc.Request{ID: id, Method: wire.Method, Params: []byte(wire.Params)}, nil
}

// cancelledID returns the request that a cancellation names, or an ID that no request has.
func cancelledID(notification *jsonrpc.Request) jsonrpc.ID {
	var params struct {
		RequestID any `json:"requestId"`
	}
	_ = json.Unmarshal(notification.Params, &params)
	id, _ := jsonrpc.MakeID(params.RequestID)
	return id
}

// rejection answers input that is no message, and so has no ID to answer to.
func rejection(cause error) jsontext.Value {
	code := int64(jsonrpc.CodeInvalidRequest)
	if errors.As(cause, new(*jsontext.SyntacticError)) {
		code = jsonrpc.CodeParseError
	}
	message := "this input was ignored: " + cause.Error() + ". Send one JSON-RPC 2.0 message on each line."
	return encode(envelope{ID: jsontext.Value("null"), Error: &jsonrpc.Error{Code: code, Message: message}})
}

// envelope is a message that is written here, and not by the SDK.
type envelope struct {
	Version string         `json:"jsonrpc"`
	ID      any            `json:"id,omitzero"`
	Method  string         `json:"method,omitzero"`
	Params  any            `json:"params,omitzero"`
	Result  any            `json:"result,omitzero"`
	Error   *jsonrpc.Error `json:"error,omitzero"`
}

func encode(message envelope) []byte {
	message.Version = "2.0"
	data, _ := json.Marshal(message, jsontext.AllowInvalidUTF8(true)) // It holds only text, and what has been JSON before.
	return data
}

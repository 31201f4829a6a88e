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

// decode reads one message. The SDK alone would not tell what is no JSON from what is no message.
func decode(data []byte) (jsonrpc.Message, error) {
	if err := json.Unmarshal(data, new(jsontext.Value), api.Lenient()); err != nil {
		return nil, err
	}
	return jsonrpc.DecodeMessage(data)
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

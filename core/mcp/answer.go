package mcp

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"deskhand/core/action"
	"deskhand/core/api"
)

// answer gives the same object as text and as structured content, since a client may show its model either one alone.
// Outside text only ever stands inside a JSON string of the object that marks it, and nothing in it can close that string.
func answer(object jsontext.Value) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: reveal(string(object))}}, StructuredContent: object}
}

func failure(cause *action.Error) (*sdk.CallToolResult, error) {
	object, err := json.Marshal(api.Refusal{Error: cause}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fmt.Errorf("%s (its details cannot be sent: %w)", cause.Message, err)
	}
	result := answer(object)
	result.IsError = true
	return result, nil
}

// reveal returns the same JSON value with an escape for each character that could break the line,
// turn its direction, or carry words that a model reads and its owner does not see.
func reveal(compact string) string {
	var b strings.Builder
	b.Grow(len(compact))
	for _, r := range compact {
		if r < unicode.MaxASCII || (unicode.IsGraphic(r) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

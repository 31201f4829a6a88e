package mcp

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"deskhand/core/action"
	"deskhand/core/api"
)

// An answer is one object. It is sent as text and as structured content, since a client may show its model either one alone.
// Outside text only ever stands inside a JSON string of the object that marks it, and nothing in it can close that string.
type answer struct {
	object jsontext.Value
	failed bool
}

func failure(cause *action.Error) (answer, *jsonrpc.Error) {
	object, err := json.Marshal(api.Refusal{Error: cause}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return answer{}, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("%s (its details cannot be sent: %v)", cause.Message, err)}
	}
	return answer{object: object, failed: true}, nil
}

// text returns the object with an escape for each character that could break the line,
// turn its direction, or carry words that a model reads and its owner does not see.
func (a answer) text() string {
	var b strings.Builder
	b.Grow(len(a.object))
	copied := 0
	for at := 0; at < len(a.object); {
		if a.object[at] < unicode.MaxASCII {
			at++
			continue
		}
		r, size := utf8.DecodeRune(a.object[at:])
		if !unicode.IsGraphic(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) {
			b.Write(a.object[copied:at])
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
			copied = at + size
		}
		at += size
	}
	b.Write(a.object[copied:])
	return b.String()
}

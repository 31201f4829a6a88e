package engine

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/api"
	"deskhand/core/text"
)

const (
	// recordedBytes is about the most that the history keeps of a call's arguments, and recordedTextBytes of any one.
	recordedBytes     = 64 << 10
	recordedTextBytes = 16 << 10
	recordedNameBytes = 200
)

// redact returns a call's arguments as the history may keep them: always an object, of bounded size, with secrets masked,
// and with the size alone of what is not recordable. The arguments may be of any shape, since refused calls are kept too.
func redact(arguments jsontext.Value, recordable func(name string) bool, mask func(string) string) jsontext.Value {
	r := redaction{mask: mask, in: jsontext.NewDecoder(bytes.NewBuffer(arguments), api.Lenient())}
	switch r.in.PeekKind() {
	case 0, 'n':
		return jsontext.Value("{}")
	case '{':
		r.container(func(name string) {
			switch keep, kind := recordable(name), r.in.PeekKind(); {
			case keep && kind == '[':
				r.container(func(string) { r.plain() })
			case keep:
				r.plain()
			case kind == '{':
				r.container(func(string) { r.size() })
			default:
				r.size()
			}
		})
	default:
		r.size()
	}
	return r.out
}

type redaction struct {
	in   *jsontext.Decoder
	out  []byte
	mask func(string) string
}

// container copies an object or an array, and has value write each value in it.
func (r *redaction) container(value func(name string)) {
	open, _ := r.in.ReadToken()
	isObject, end := open.Kind() == '{', jsontext.Kind(']')
	if isObject {
		end = '}'
	}
	r.out = append(r.out, byte(open.Kind()))
	var names map[string]bool
	leftOut := 0
	for r.in.PeekKind() != end && r.in.PeekKind() != 0 {
		name := ""
		if isObject {
			token, _ := r.in.ReadToken()
			name = strings.ToValidUTF8(text.Shorten(r.mask(token.String()), recordedNameBytes), "\ufffd")
		}
		if len(r.out) > recordedBytes || names[name] || name == leftOutName {
			leftOut++
			_ = r.in.SkipValue() // A fault ends the loop.
			continue
		}
		r.comma()
		if isObject {
			if names == nil {
				names = map[string]bool{}
			}
			names[name] = true
			r.quote(name)
			r.out = append(r.out, ':')
		}
		value(name)
	}
	_, _ = r.in.ReadToken()
	if leftOut > 0 {
		if r.comma(); isObject {
			r.out = append(r.out, `"`+leftOutName+`":`...)
		}
		r.out = fmt.Appendf(r.out, `"… %d more"`, leftOut)
	}
	r.out = append(r.out, byte(end))
}

const leftOutName = "…"

func (r *redaction) comma() {
	if last := r.out[len(r.out)-1]; last != '{' && last != '[' {
		r.out = append(r.out, ',')
	}
}

func (r *redaction) quote(s string) {
	r.out, _ = jsontext.AppendQuote(r.out, s) // What is not UTF-8 is replaced.
}

// plain copies a string, a number, a truth value or null. Anything else is no right argument, and only its size is kept.
func (r *redaction) plain() {
	switch r.in.PeekKind() {
	case '"':
		token, _ := r.in.ReadToken()
		r.quote(text.Shorten(r.mask(token.String()), recordedTextBytes))
	case '{', '[', 0:
		r.size()
	default:
		if value, _ := r.in.ReadValue(); len(value) > 0 && len(value) <= recordedNameBytes {
			r.out = append(r.out, value...)
		} else {
			r.bytes(len(value))
		}
	}
}

func (r *redaction) size() {
	switch r.in.PeekKind() {
	case 'n':
		r.plain()
	case '"':
		quoted, _ := r.in.ReadValue()
		unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted) // What is not UTF-8 is replaced.
		r.bytes(len(unquoted))
	default:
		value, _ := r.in.ReadValue()
		r.bytes(len(value))
	}
}

func (r *redaction) bytes(n int) { r.out = fmt.Appendf(r.out, `{"bytes":%d}`, n) }

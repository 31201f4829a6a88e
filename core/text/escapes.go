package text

import (
	"regexp"
	"strings"
	"sync"
)

// The sequences of ECMA-48: a control sequence, a control string that ends on its own line, or a short escape.
// A string that never ends loses only its opener, so that stray bytes cannot swallow the rest of the output.
var (
	escape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(\x07|\x1b\\)|[ -/]*[0-~])?`)
	})
	openEscape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\n]*\x1b?|[ -/]*)$`)
	})
)

// StripEscapes removes terminal escape sequences.
func StripEscapes(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return escape().ReplaceAllLiteralString(s, "")
}

// OpenEscape returns the escape sequence that s ends in the middle of, if it is a short one.
func OpenEscape(s string) string {
	s = s[max(0, len(s)-256):]
	if !strings.Contains(s, "\x1b") {
		return ""
	}
	return openEscape().FindString(s)
}

package text

import (
	"strings"
	"testing"
)

var escapeCases = map[string]string{
	"plain [0m\r\n":                                  "plain [0m\r\n",
	"\x1b[1;38;5;196mred\x1b[0m":                     "red",
	"\x1b[?25l\x1b[2K50%\x1b[1 q":                    "50%",
	"\x1b]0;title\x07a":                              "a",
	"\x1b]8;;http://a.test\x1b\\link\x1b]8;;\x1b\\!": "link!",
	"\x1b(Ba\x1b7b\x1bc":                             "ab",
	"\x1b]never ends\nerror\x07":                     "never ends\nerror\x07",
	"\x1b\x1b[0m[31m中\x1b中\x1b":                      "[31m中中",
}

func TestStripEscapes(t *testing.T) {
	for s, want := range escapeCases {
		if got := StripEscapes(s); got != want {
			t.Errorf("%q became %q", s, got)
		}
	}
}

// Output that is read in two parts, with an open sequence held back from the first, is the same as when it is read whole.
func FuzzEscapesAcrossACut(f *testing.F) {
	for s := range escapeCases {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		s = s[:min(len(s), 256)]
		want := StripEscapes(s)
		if strings.Contains(want, "\x1b") {
			t.Fatalf("an escape is left in %q", want)
		}
		for cut := range s {
			at := cut - len(OpenEscape(s[:cut]))
			if got := StripEscapes(s[:at]) + StripEscapes(s[at:]); got != want {
				t.Fatalf("cut at %d it is %q, and whole %q", cut, got, want)
			}
		}
	})
}

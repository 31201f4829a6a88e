package text

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestVisible(t *testing.T) {
	for s, want := range map[string]string{
		`記事本 é 😀 it's "C:\a"`:         `記事本 é 😀 it's "C:\a"`,
		"a\tb\r\n":                    `a\tb\r\n`,
		"\x1b[2J\x00\x7f\u009b":       `\x1b[2J\x00\x7f\u009b`,
		"gnp\u202e.exe\u2066\u2028":   `gnp\u202e.exe\u2066\u2028`,
		"a\u200b\u3164\U000e0041\xff": `a\u200b\u3164\U000e0041` + "\ufffd",
	} {
		if got := Visible(s); got != want {
			t.Errorf("%q is shown as %q", s, got)
		}
	}
	if got := VisibleLines("a\tb\r\nsafe\rover\n"); got != "a\tb\nsafe\\rover\n" {
		t.Errorf("lines are shown as %q", got)
	}
}

func FuzzVisible(f *testing.F) {
	f.Add("a\x1b[0m\u202e\r\n\xff\u2029")
	f.Fuzz(func(t *testing.T, s string) {
		got := Visible(s)
		acts := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }
		if !utf8.ValidString(got) || strings.ContainsFunc(got, acts) || Visible(got) != got {
			t.Errorf("shown as %q", got)
		}
	})
}

func TestShortenKeepsBothEndsInWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, limit := rapid.StringOf(rapid.RuneFrom([]rune("aé中😀"))).Draw(t, "text"), rapid.IntRange(5, 40).Draw(t, "limit")
		got := Shorten(s, limit)
		head, tail, cut := strings.Cut(got, " … ")
		if len(got) > limit || !utf8.ValidString(got) || cut != (len(s) > limit) || !strings.HasPrefix(s, head) || !strings.HasSuffix(s, tail) {
			t.Fatalf("got %q", got)
		}
	})
}

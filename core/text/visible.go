package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible returns s on one line, with each character that would act or hide (controls, line breaks,
// direction overrides, zero widths) written out as an escape such as \n or \u202e.
func Visible(s string) string { return visible(s, "") }

// VisibleLines is like Visible, but keeps line breaks and tabs.
func VisibleLines(s string) string { return visible(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t") }

func visible(s, keep string) string {
	var b strings.Builder
	for _, r := range s {
		if (unicode.IsGraphic(r) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)) || strings.ContainsRune(keep, r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// Shorten returns s if it fits in limit bytes, and otherwise its start and its end, in whole characters, around an ellipsis.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	const gap = " … "
	half := max(limit-len(gap), 0) / 2
	head, tail := half, len(s)-half
	for head > 0 && !utf8.RuneStart(s[head]) {
		head--
	}
	for tail < len(s) && !utf8.RuneStart(s[tail]) {
		tail++
	}
	return s[:head] + gap + s[tail:]
}

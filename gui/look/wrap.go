package look

import (
	"strings"

	"github.com/go-text/typesetting/segmenter"
)

// fitting counts the runes that fit in width.
func fitting(runes []rune, width float32, advance func(rune) float32) int {
	for i, r := range runes {
		if width -= advance(r); width < 0 {
			return i
		}
	}
	return len(runes)
}

func clipLine(line string, width float32, advance func(rune) float32) string {
	runes := []rune(line)
	if fitting(runes, width, advance) == len(runes) {
		return line
	}
	return string(runes[:fitting(runes, width-advance('…'), advance)]) + "…"
}

// wrapLines breaks text into lines of that width, and drops nothing. With words it breaks where Unicode allows,
// which Fyne's own wrapping does not do for Chinese.
func wrapLines(text string, width float32, advance func(rune) float32, words bool) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		runes := []rune(paragraph)
		canBreak := make([]bool, len(runes)+1)
		if words {
			var segments segmenter.Segmenter
			segments.Init(runes)
			for each := segments.LineIterator(); each.Next(); {
				canBreak[each.Line().Offset] = true
			}
		}
		for start := 0; start < len(runes) || len(runes) == 0; {
			end := min(start+max(fitting(runes[start:], width, advance), 1), len(runes))
			if end == len(runes) {
				lines = append(lines, string(runes[start:]))
				break
			}
			for at := end; at > start; at-- {
				if canBreak[at] {
					end = at
					break
				}
			}
			lines, start = append(lines, string(runes[start:end])), end
		}
	}
	return lines
}

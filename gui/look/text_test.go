package look

import (
	"math"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
)

func oneWide(rune) float32 { return 1 }

func TestLinesBreakWhereAReaderExpects(t *testing.T) {
	for text, want := range map[string][]string{
		"one two three": {"one ", "two ", "three"},
		"abcdefghij":    {"abcdef", "ghij"},
		"a\n\nb":        {"a", "", "b"},
		"a 一二三四。五":      {"a 一二三", "四。五"},
	} {
		if got := wrapLines(text, 6, oneWide, true); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := clipLine("abcdefghij", 6, oneWide); got != "abcde…" {
		t.Errorf("got %q", got)
	}
}

func FuzzWrappingLosesNothing(f *testing.F) {
	f.Add("rm -rf  a\n\n 字、字", uint8(3), true)
	f.Add("    ", uint8(0), false)
	f.Fuzz(func(t *testing.T, text string, width uint8, words bool) {
		lines := wrapLines(text, float32(width), oneWide, words)
		if want := strings.ReplaceAll(string([]rune(text)), "\n", ""); strings.Join(lines, "") != want {
			t.Errorf("got %q from %q", lines, text)
		}
		for _, line := range lines {
			if len([]rune(line)) > max(int(width), 1) {
				t.Errorf("%q is wider than %d", line, width)
			}
		}
	})
}

func TestTextIsDrawnInert(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(Theme())
	const hostile = "**a** {{.X}} <b> \u202eb\x1b[0m\nc"
	for text, want := range map[*Text][]string{
		Paragraph(hostile): {`**a** {{.X}} <b> \u202eb\x1b[0m`, "c"},
		Line(hostile):      {`**a** {{.X}} <b> \u202eb\x1b[0m\nc`},
	} {
		text.Resize(fyne.NewSize(600, 100))
		var got []string
		for _, line := range test.WidgetRenderer(text).Objects() {
			got = append(got, line.(*canvas.Text).Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryInkCanBeReadOnItsSurfaces(t *testing.T) {
	luminance := func(name Color, variant fyne.ThemeVariant) float64 {
		r, g, b, _ := Theme().Color(name, variant).RGBA()
		linear := func(c uint32) float64 { return math.Pow((float64(c)/0xffff+0.055)/1.055, 2.4) }
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	everywhere := []Color{Page, Sidebar, Surface, Well, AccentTint, CautionTint, BadTint}
	for ink, surfaces := range map[Color][]Color{
		Ink: everywhere, Muted: everywhere, OnAccent: {Accent}, Accent: {Page, Surface}, Good: {Surface}, Caution: {Surface}, Bad: {Surface},
	} {
		for _, surface := range surfaces {
			for _, variant := range []fyne.ThemeVariant{theme.VariantLight, theme.VariantDark} {
				if a, b := luminance(ink, variant), luminance(surface, variant); max(a, b)/min(a, b) < 4.5 {
					t.Errorf("%s on %s in variant %d has a contrast of %.1f, under WCAG's 4.5", ink, surface, variant, max(a, b)/min(a, b))
				}
			}
		}
	}
}

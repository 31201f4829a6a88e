package look

import (
	"math"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/software"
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

func TestNoPartOfALineIsCutOff(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(Theme())
	for _, text := range []*Text{Label("g_").Mono(), Label("字g_").Mono(), Label("字g_"), Label("字g_").Quiet()} {
		text.Resize(text.MinSize())
		// OpenGL keeps as many rows as the line is high, where this canvas draws them all.
		line := test.TempWidgetRenderer(t, text).Objects()[0].(*canvas.Text)
		kept := int(math.Round(float64(line.MinSize().Height)))
		c := software.NewTransparentCanvas()
		c.SetPadded(false)
		c.SetContent(container.NewWithoutLayout(line))
		line.Move(fyne.Position{})
		c.Resize(fyne.NewSize(60, 40))
		picture, lowest := c.Capture(), 0
		for i := range 60 * 40 {
			if _, _, _, ink := picture.At(i%60, i/60).RGBA(); ink > 0x4000 {
				lowest = i / 60
			}
		}
		if lowest == 0 || lowest >= kept {
			t.Errorf("%q in %+v reaches row %d of %d", text.value, text.style, lowest, kept)
		}
	}
}

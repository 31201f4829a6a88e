// Package look holds the window's theme and the few parts that its screens are built from.
package look

import (
	"bytes"
	"encoding/binary"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Color names a colour of the theme, so that it follows light and dark.
type Color = fyne.ThemeColorName

// The colours. The empty name is no colour.
const (
	Page     Color = theme.ColorNameBackground
	Sidebar  Color = "sidebar"
	Surface  Color = theme.ColorNameOverlayBackground
	Well     Color = "well"
	Border   Color = theme.ColorNameSeparator
	Outline  Color = theme.ColorNameInputBorder
	Scrim    Color = "scrim"
	Ink      Color = theme.ColorNameForeground
	Muted    Color = theme.ColorNamePlaceHolder
	Accent   Color = theme.ColorNamePrimary
	OnAccent Color = theme.ColorNameForegroundOnPrimary
	Good     Color = theme.ColorNameSuccess
	Caution  Color = theme.ColorNameWarning
	Bad      Color = theme.ColorNameError

	AccentTint  Color = "accentTint"
	CautionTint Color = "cautionTint"
	BadTint     Color = "badTint"

	faded Color = "faded"
)

// palette returns a colour for the light and the dark theme, as 0xRRGGBBAA.
func palette(name Color) (light, dark uint32) {
	switch name {
	case Page:
		return 0xf7f8f9ff, 0x171a1eff
	case Sidebar:
		return 0xedf0f2ff, 0x111417ff
	case Surface, theme.ColorNameInputBackground, theme.ColorNameMenuBackground:
		return 0xffffffff, 0x20252aff
	case Well, theme.ColorNameButton, theme.ColorNameDisabledButton, theme.ColorNameHeaderBackground:
		return 0xf0f2f4ff, 0x15181bff
	case Border:
		return 0xe1e5e9ff, 0x2e353cff
	case Outline:
		return 0xc6cdd4ff, 0x46505aff
	case faded:
		return 0xffffff90, 0x20252a90
	case Scrim:
		return 0x10182066, 0x000000a0
	case Ink:
		return 0x1b2229ff, 0xe8ecefff
	case Muted, theme.ColorNameDisabled:
		return 0x5c6773ff, 0x9ba6b0ff
	case Accent, theme.ColorNameHyperlink:
		return 0x0d786dff, 0x3fc1b0ff
	case OnAccent:
		return 0xffffffff, 0x07211eff
	case Good:
		return 0x1a7f45ff, 0x55c57fff
	case Caution:
		return 0x9a5200ff, 0xf0b04dff
	case Bad:
		return 0xbd3329ff, 0xf5877dff
	case AccentTint, theme.ColorNameFocus:
		return 0xd9ece9ff, 0x173532ff
	case CautionTint:
		return 0xfdf2dfff, 0x342916ff
	case BadTint:
		return 0xfceae8ff, 0x3a201fff
	case theme.ColorNameSelection:
		return 0x0d786d38, 0x3fc1b048
	case theme.ColorNameHover:
		return 0x0000000e, 0xffffff12
	case theme.ColorNameShadow:
		return 0x00000014, 0x00000040
	case theme.ColorNameScrollBar:
		return 0x00000048, 0xffffff48
	}
	return 0, 0
}

// Theme returns Deskhand's theme.
func Theme() fyne.Theme { return calm{theme.DefaultTheme(), roomy(theme.DefaultTextMonospaceFont())} }

type calm struct {
	fyne.Theme
	mono fyne.Resource
}

// roomy adds a gap below a font's lines. Fyne cuts a line at the height of its font, which in its fixed-width one hides every underscore.
func roomy(font fyne.Resource) fyne.Resource {
	const tableOffset, lineGap, thirdOfEm = 8, 8, 680
	ttf := bytes.Clone(font.Content())
	header := binary.BigEndian.Uint32(ttf[bytes.Index(ttf, []byte("hhea"))+tableOffset:])
	binary.BigEndian.PutUint16(ttf[header+lineGap:], thirdOfEm)
	return fyne.NewStaticResource(font.Name(), ttf)
}

func (t calm) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return t.mono
	}
	return t.Theme.Font(style)
}

func (t calm) Color(name Color, variant fyne.ThemeVariant) color.Color {
	value, dark := palette(name)
	if value == 0 {
		return t.Theme.Color(name, variant)
	}
	if variant == theme.VariantDark {
		value = dark
	}
	return color.NRGBA{R: uint8(value >> 24), G: uint8(value >> 16), B: uint8(value >> 8), A: uint8(value)}
}

func (t calm) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameInputRadius, theme.SizeNameSelectionRadius:
		return controlRadius
	case theme.SizeNameInnerPadding:
		return 7
	case theme.SizeNameInlineIcon:
		return iconSize
	case theme.SizeNameScrollBar:
		return 10
	case theme.SizeNameScrollBarSmall:
		return 4
	}
	return t.Theme.Size(name)
}

func paint(name Color) color.Color {
	if name == "" {
		return color.Transparent
	}
	return theme.Color(name)
}

package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const iconSize = 18

// Icon is one of the theme's icons in a colour.
func Icon(icon fyne.Resource, color Color) *widget.Icon { return widget.NewIcon(Tinted(icon, color)) }

// Tinted recolours one of the theme's icons.
func Tinted(icon fyne.Resource, color Color) fyne.Resource {
	return theme.NewColoredResource(icon, color)
}

// Emblem is an icon on a round patch.
func Emblem(icon fyne.Resource, size float32) Object {
	return NewBox(AccentTint, size/2, Pad(size/4, size/4, container.NewGridWrap(fyne.NewSquareSize(size/2), Icon(icon, Accent))))
}

func button(label string, ink, fill, stroke Color, onPress func()) *Pressable {
	p := NewPressable(Pad(14, 7, container.NewCenter(Label(label).Bold().Sized(SmallSize).Tint(ink))), onPress)
	p.Fill, p.Stroke = fill, stroke
	return p
}

// Button is an ordinary button.
func Button(label string, onPress func()) *Pressable {
	return button(label, Ink, Surface, Outline, onPress)
}

// Primary is the button of the one obvious next step.
func Primary(label string, onPress func()) *Pressable {
	return button(label, OnAccent, Accent, "", onPress)
}

// Danger is a button that ends or removes something.
func Danger(label string, onPress func()) *Pressable {
	return button(label, Bad, Surface, Outline, onPress)
}

// Link is a button with no frame.
func Link(label string, onPress func()) *Pressable { return button(label, Accent, "", "", onPress) }

// IconButton is a small button that shows only an icon.
func IconButton(icon fyne.Resource, onPress func()) *Pressable {
	return NewPressable(Pad(6, 6, Icon(icon, Muted)), onPress)
}

// Pill is a short label on a patch of colour.
func Pill(text *Text, fill Color) *Box { return NewBox(fill, 10, Pad(8, 0, text.Sized(SmallSize))) }

// Setting is a row of a Card: a name, a note below it if there is one, and controls at the right.
func Setting(name, note string, controls ...Object) Object {
	return Row(16, Grow(Column(2, Paragraph(name).Bold(), When(note != "", Note(note)))), Row(8, controls...))
}

// Switch is a Setting that is on or off. All of it can be pressed.
func Switch(name, note string, on bool, set func(on bool)) Object {
	track, knob := Outline, Block(Surface, 16, 16, 8)
	places := Row(0, knob, Spring())
	if on {
		track, places = Accent, Row(0, Spring(), knob)
	}
	p := NewPressable(Setting(name, note, NewBox(track, 11, Pad(3, 3, Wide(34, places)))), func() { set(!on) })
	p.still = true
	return p
}

// Option is a value and what it is called.
type Option[T comparable] struct {
	Value T
	Label string
}

// Segments shows a few options side by side.
func Segments[T comparable](options []Option[T], current T, choose func(T)) Object {
	var segments []Object
	for _, option := range options {
		ink, fill, stroke := Muted, Color(""), Color("")
		if option.Value == current {
			ink, fill, stroke = Ink, Surface, Outline
		}
		segments = append(segments, button(option.Label, ink, fill, stroke, func() { choose(option.Value) }))
	}
	return NewBox(Well, controlRadius+2, Pad(2, 2, Row(2, segments...)))
}

// Choice shows the current one of several options, and the others in a menu.
func Choice[T comparable](options []Option[T], current T, choose func(T)) Object {
	shown := Line("")
	var p *Pressable
	var items []*fyne.MenuItem
	for _, option := range options {
		if option.Value == current {
			shown.Set(option.Label)
		}
		items = append(items, fyne.NewMenuItem(option.Label, func() {
			shown.Set(option.Label)
			choose(option.Value)
		}))
	}
	p = NewPressable(Pad(10, 7, Wide(130, Row(4, Grow(shown), Icon(theme.MenuDropDownIcon(), Muted)))), func() {
		driver := fyne.CurrentApp().Driver()
		menu := widget.NewPopUpMenu(fyne.NewMenu("", items...), driver.CanvasForObject(p))
		menu.Resize(menu.MinSize().Max(fyne.NewSize(p.Size().Width, 0)))
		menu.ShowAtPosition(driver.AbsolutePositionForObject(p).AddXY(0, p.Size().Height+2))
	})
	p.Fill, p.Stroke = Surface, Outline
	return p
}

// Input is a field for one line.
func Input(placeholder string) *widget.Entry {
	entry := widget.NewEntry()
	entry.PlaceHolder = placeholder
	return entry
}

// Empty explains a screen that has nothing to show.
func Empty(icon fyne.Resource, title, note string, next Object) Object {
	return Pad(0, 56, Narrow(400, Column(10,
		container.NewCenter(Emblem(icon, 56)),
		Heading(title).Aligned(fyne.TextAlignCenter),
		Paragraph(note).Tint(Muted).Aligned(fyne.TextAlignCenter),
		When(next != nil, Pad(0, 6, Row(0, Spring(), next, Spring()))),
	)))
}

// Callout draws attention to a few words, in Accent, Good, Caution or Bad.
func Callout(color Color, title, note string, controls ...Object) Object {
	icon, fill := theme.InfoIcon(), AccentTint
	switch color {
	case Good:
		icon = theme.ConfirmIcon()
	case Caution:
		icon, fill = theme.WarningIcon(), CautionTint
	case Bad:
		icon, fill = theme.ErrorIcon(), BadTint
	}
	return NewBox(fill, cardRadius, Pad(14, 10, Row(12, Icon(icon, color), Grow(Setting(title, note, controls...)))))
}

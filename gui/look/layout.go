package look

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Object is anything on the screen.
type Object = fyne.CanvasObject

// Column stacks objects at its full width, and leaves out any that is nil.
func Column(gap float32, objects ...Object) *fyne.Container {
	return container.New(column{gap}, present(objects)...)
}

// Row sets objects side by side, each centred in its height, and leaves out any that is nil.
func Row(gap float32, objects ...Object) *fyne.Container {
	return container.New(row{gap: gap}, present(objects)...)
}

// TopRow is a Row whose objects hang from its top.
func TopRow(gap float32, objects ...Object) *fyne.Container {
	return container.New(row{gap: gap, top: true}, present(objects)...)
}

// Grow makes an object take a share of the room that is left in its Row or Column.
func Grow(object Object) Object { return container.New(grow{layout.NewStackLayout()}, object) }

// Spring is empty room that grows.
func Spring() Object { return container.New(grow{layout.NewStackLayout()}) }

// Wide gives an object at least that width.
func Wide(width float32, object Object) *fyne.Container {
	return container.New(least{fyne.NewSize(width, 0)}, object)
}

// Pad leaves room beside an object, and above and below it.
func Pad(x, y float32, object Object) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(y, y, x, x), object)
}

// Narrow centres an object that is at most that wide.
func Narrow(width float32, object Object) *fyne.Container {
	return container.New(narrow{width}, object)
}

// Fill replaces what a container holds.
func Fill(c *fyne.Container, objects ...Object) {
	if objects = present(objects); !slices.Equal(objects, c.Objects) {
		c.Objects = objects
		c.Refresh()
		layOutAll()
	}
}

// Reveal shows or hides an object.
func Reveal(object Object, visible bool) {
	if visible == object.Visible() {
		return
	} else if visible {
		object.Show()
	} else {
		object.Hide()
	}
	layOutAll()
}

// layOutAll is needed because Fyne forgets a parent's layout when two things change in one frame,
// and asks for no frame when what changed has never been painted.
func layOutAll() {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		window.Content().Refresh()
	}
}

// When returns the object, or nil for a layout to leave out.
func When(condition bool, object Object) Object {
	if !condition {
		return nil
	}
	return object
}

func present(objects []Object) []Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return o == nil })
}

// placed returns the objects that take room. An empty Column or Row takes none, not even a gap.
func placed(objects []Object) []Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool {
		c, ok := o.(*fyne.Container)
		return !o.Visible() || ok && len(c.Objects) == 0 && !grows(o)
	})
}

type stack = fyne.Layout

type grow struct{ stack }

func grows(object Object) bool {
	c, ok := object.(*fyne.Container)
	if ok {
		_, ok = c.Layout.(grow)
	}
	return ok
}

// heightAt returns the height that an object needs at a width, which for wrapped text is known only by trying.
func heightAt(object Object, width float32) float32 {
	object.Resize(fyne.NewSize(width, object.Size().Height))
	return object.MinSize().Height
}

// shares adds what is left of room to the lengths of the objects that grow.
func shares(objects []Object, room, gap float32, length func(Object) float32) []float32 {
	lengths, growing := make([]float32, len(objects)), 0
	for i, o := range objects {
		if grows(o) {
			growing++
		} else {
			lengths[i] = length(o)
		}
		room -= lengths[i] + gap
	}
	for i, o := range objects {
		if grows(o) {
			lengths[i] = float32(int(max(room+gap, 0)) / growing)
		}
	}
	return lengths
}

type column struct{ gap float32 }

func (c column) MinSize(objects []Object) fyne.Size {
	size := fyne.NewSize(0, -c.gap)
	for _, o := range placed(objects) {
		need := o.MinSize()
		size = fyne.NewSize(max(size.Width, need.Width), size.Height+need.Height+c.gap)
	}
	return size.Max(fyne.Size{})
}

func (c column) Layout(objects []Object, size fyne.Size) {
	objects = placed(objects)
	var y float32
	for i, height := range shares(objects, size.Height, c.gap, func(o Object) float32 { return heightAt(o, size.Width) }) {
		objects[i].Resize(fyne.NewSize(size.Width, height))
		objects[i].Move(fyne.NewPos(0, y))
		y += height + c.gap
	}
}

type row struct {
	gap float32
	top bool
}

func (r row) MinSize(objects []Object) fyne.Size {
	size := fyne.NewSize(-r.gap, 0)
	for _, o := range placed(objects) {
		need := o.MinSize()
		size = fyne.NewSize(size.Width+need.Width+r.gap, max(size.Height, need.Height))
	}
	return size.Max(fyne.Size{})
}

func (r row) Layout(objects []Object, size fyne.Size) {
	objects = placed(objects)
	var x float32
	for i, width := range shares(objects, size.Width, r.gap, func(o Object) float32 { return o.MinSize().Width }) {
		height, y := heightAt(objects[i], width), float32(0)
		if !r.top {
			y = float32(int(size.Height-height) / 2)
		}
		objects[i].Resize(fyne.NewSize(width, height))
		objects[i].Move(fyne.NewPos(x, y))
		x += width + r.gap
	}
}

type least struct{ size fyne.Size }

func (l least) MinSize(objects []Object) fyne.Size    { return objects[0].MinSize().Max(l.size) }
func (least) Layout(objects []Object, size fyne.Size) { objects[0].Resize(size) }

type narrow struct{ width float32 }

func (narrow) MinSize(objects []Object) fyne.Size { return objects[0].MinSize() }

func (n narrow) Layout(objects []Object, size fyne.Size) {
	width := min(size.Width, n.width)
	objects[0].Resize(fyne.NewSize(width, size.Height))
	objects[0].Move(fyne.NewPos(float32(int(size.Width-width)/2), 0))
}

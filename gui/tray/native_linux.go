package tray

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"

	"fyne.io/systray"

	"deskhand/assets"
)

const mnemonic = "_"

// prepare sets what a panel reads as soon as the icon registers. The title is also the id by which it remembers the icon.
func prepare(name string) {
	systray.SetTitle(name)
	systray.SetIcon(nativeIcon(assets.TrayIcon(assets.Idle)))
}

// nativeIcon makes each pixel clear or opaque, since systray garbles the colour of any other. The panel's scaling smooths the edge.
func nativeIcon(icon []byte) []byte {
	source, err := png.Decode(bytes.NewReader(icon))
	if err != nil {
		return icon
	}
	picture := image.NewNRGBA(source.Bounds())
	draw.Draw(picture, picture.Rect, source, image.Point{}, draw.Src)
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
		picture.Pix[alpha] = picture.Pix[alpha] / 128 * 255
	}
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture) // A buffer takes every write.
	return file.Bytes()
}

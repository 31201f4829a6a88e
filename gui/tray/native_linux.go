package tray

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"

	"fyne.io/systray"

	"deskhand"
	"deskhand/assets"
)

const mnemonic = "_"

// run shows the icon until done is closed. The drawing waits until systray is on the bus, since it loses a change made meanwhile.
func run(done <-chan struct{}, draw, _ func()) {
	// A panel reads these as soon as the icon registers. The title is also the id by which it remembers the icon.
	systray.SetTitle(deskhand.App().Name)
	systray.SetIcon(nativeIcon(assets.TrayIcon(assets.Idle)))
	start, _ := systray.RunWithExternalLoop(nil, nil) // The icon goes with the process.
	start()
	go draw()
	<-done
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

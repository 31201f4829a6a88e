// Render draws the PNG icons from their SVG sources. It is run by `go generate ./assets`.
package main

import (
	"bytes"
	"image"
	"image/png"
	"log"
	"os"

	"github.com/srwiley/oksvg"
	"github.com/srwiley/rasterx"
)

func main() {
	for _, icon := range []struct {
		source, target string
		size           int
	}{
		{"icon.svg", "icon.png", 512},
		{"icon.svg", "tray/idle.png", 64},
		{"tray/working.svg", "tray/working.png", 64},
		{"tray/paused.svg", "tray/paused.png", 64},
		{"tray/attention.svg", "tray/attention.png", 64},
	} {
		if err := render(icon.source, icon.target, icon.size); err != nil {
			log.Fatal(err)
		}
	}
}

func render(source, target string, size int) error {
	icon, err := oksvg.ReadIcon(source, oksvg.StrictErrorMode)
	if err != nil {
		return err
	}
	icon.SetTarget(0, 0, float64(size), float64(size))
	for i := range icon.SVGPaths {
		icon.SVGPaths[i].LineWidth *= float64(size) / icon.ViewBox.W // oksvg scales a path, but not its stroke.
	}
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	icon.Draw(rasterx.NewDasher(size, size, rasterx.NewScannerGV(size, size, picture, picture.Bounds())), 1)
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(target, file.Bytes(), 0o644)
}

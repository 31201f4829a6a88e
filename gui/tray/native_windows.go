package tray

import (
	"bytes"
	"image/png"

	ico "github.com/sergeymakinen/go-ico"
)

const mnemonic = "&"

func prepare(string) {}

func nativeIcon(icon []byte) []byte {
	var file bytes.Buffer
	if picture, err := png.Decode(bytes.NewReader(icon)); err == nil {
		_ = ico.Encode(&file, picture) // systray logs an icon that it cannot load.
	}
	return file.Bytes()
}

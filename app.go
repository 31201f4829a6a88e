// Package deskhand tells the app's name, ID and version, which stand in FyneApp.toml alone.
package deskhand

import (
	_ "embed"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed FyneApp.toml
var manifest []byte

// Details identifies the app.
type Details struct {
	Name    string
	ID      string
	Version string
}

// App returns the details of this build.
var App = sync.OnceValue(func() Details {
	var file struct{ Details Details }
	if err := toml.Unmarshal(manifest, &file); err != nil {
		panic("the embedded FyneApp.toml is damaged: " + err.Error())
	}
	return file.Details
})

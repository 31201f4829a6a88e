// Package assets holds the icons and the translations.
package assets

import "embed"

//go:generate go run ./render

//go:embed icon.png tray/*.png translations
var files embed.FS

// TrayState is what the tray icon says.
type TrayState string

// The states of the tray icon.
const (
	Idle      TrayState = "idle"
	Working   TrayState = "working"
	Paused    TrayState = "paused"
	Attention TrayState = "attention"
)

// Icon returns the app's icon as a PNG of 512 by 512 pixels.
func Icon() []byte { return read("icon.png") }

// TrayIcon returns the icon of a state as a PNG of 64 by 64 pixels.
func TrayIcon(state TrayState) []byte { return read("tray/" + string(state) + ".png") }

// Translation returns the JSON object that maps each English text of ours to a language's, such as zh-TW.
func Translation(language string) []byte { return read("translations/" + language + ".json") }

// ToolkitTranslation returns the texts of Fyne's own dialogs and menus in a language, in Fyne's format.
func ToolkitTranslation(language string) []byte {
	return read("translations/fyne." + language + ".json")
}

func read(name string) []byte {
	data, _ := files.ReadFile(name) // What is not embedded is nil.
	return data
}

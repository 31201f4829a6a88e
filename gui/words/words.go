// Package words says things in the owner's language, for the tray and the window alike.
package words

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/jeandeaual/go-locale"
	"golang.org/x/text/language"

	"deskhand/assets"
)

// The values of the language setting.
const (
	System  = "system"
	English = "en"
	Chinese = "zh-TW"
)

// Words is a language. An English text is the key of its translation.
type Words struct {
	// Language is English or Chinese.
	Language     string
	translations map[string]string
}

// For returns the language that a value of the setting stands for.
func For(setting string) Words {
	if setting != English && setting != Chinese {
		preferred, _ := locale.GetLocales() // With none, it is English.
		setting = closest(preferred)
	}
	w := Words{Language: setting}
	if setting != English {
		_ = json.Unmarshal(assets.Translation(setting), &w.translations) // A test holds that the file is whole.
	}
	return w
}

// closest picks the first of the owner's languages that we speak.
func closest(preferred []string) string {
	for _, name := range preferred {
		tag := language.Make(strings.ReplaceAll(name, "_", "-"))
		base, sure := tag.Base()
		if script, _ := tag.Script(); script.String() == "Hant" {
			return Chinese
		} else if base.String() == English && sure == language.Exact {
			break
		}
	}
	return English
}

// T translates a format, which must be a literal for the test of translations to find it, and fills it in.
func (w Words) T(format string, args ...any) string { return fmt.Sprintf(w.Known(format), args...) }

// N is T for a text with one count in it.
func (w Words) N(count int, one, many string) string {
	if count == 1 {
		many = one
	}
	return fmt.Sprintf(w.Known(many), count)
}

// Known translates a sentence of the engine's, or leaves it in English.
func (w Words) Known(english string) string {
	if translated, ok := w.translations[english]; ok {
		return translated
	}
	return english
}

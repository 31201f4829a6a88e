//go:build linux

package entries

import (
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
)

// name returns an entry's name in the owner's language. Ubuntu moves translations out of its entries into language packs.
func (o owner) name(g group) string {
	plain, name := g.text("Name"), g.localised("Name", o.locales)
	domain := cmp.Or(g.text("X-Ubuntu-Gettext-Domain"), g.text("X-GNOME-Gettext-Domain"))
	if name != plain || domain == "" || plain == "" {
		return name
	}
	for _, locale := range o.locales {
		for _, folder := range o.folders {
			for _, translations := range []string{"locale", "locale-langpack"} {
				messages, _ := os.ReadFile(filepath.Join(filepath.Dir(folder), translations, locale, "LC_MESSAGES", domain+".mo"))
				if translated := translate(messages, plain); translated != "" {
					return translated
				}
			}
		}
	}
	return name
}

// translate looks a message up in a little-endian GNU MO file. Its header gives the number of messages
// and the places of two tables, the originals and the translations, whose rows are a length and a place.
func translate(file []byte, message string) string {
	const magic, rowSize = 0x950412de, 8
	size := uint64(len(file))
	number := func(at uint64) uint64 {
		if at+4 > size {
			return 0
		}
		return uint64(binary.LittleEndian.Uint32(file[at:]))
	}
	text := func(row uint64) []byte { return file[min(size, number(row+4)):min(size, number(row+4)+number(row))] }
	if number(0) != magic {
		return ""
	}
	for i := range min(number(8), size/rowSize) {
		if string(text(number(12)+i*rowSize)) == message {
			return strings.ToValidUTF8(string(text(number(16)+i*rowSize)), "\uFFFD")
		}
	}
	return ""
}

package x11

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// decodeCompoundText reads the titles of programs that predate UTF-8, xterm among them.
// Such text is Latin-1 until an ISO 2022 escape sequence names another character set.
func decodeCompoundText(data []byte) string {
	var text strings.Builder
	var upper encoding.Encoding = charmap.ISO8859_1 // the set of the bytes from 0x80
	var lower encoding.Encoding                     // the set of the others, when that is not ASCII
	var inUTF8 bool
	for i, part := range bytes.Split(data, []byte{0x1b}) {
		if i > 0 {
			end := slices.IndexFunc(part, func(b byte) bool { return b >= '0' }) + 1
			switch escape := string(part[:end]); {
			case escape == "%G" || escape == "%@":
				inUTF8 = escape == "%G"
			case escape == "(B" || escape == "(J":
				lower = nil
			case strings.HasPrefix(escape, "$("):
				lower = characterSet(escape[2:] + "$")
			case strings.HasPrefix(escape, "$)"):
				upper = characterSet(escape[2:] + "$")
			case strings.HasPrefix(escape, "-"), strings.HasPrefix(escape, ")"):
				upper = characterSet(escape[1:])
			}
			part = part[end:]
		}
		set := upper
		switch {
		case inUTF8:
			set = unicode.UTF8
		case lower != nil:
			set, part = lower, toEUC(part)
		}
		decoded, _ := set.NewDecoder().Bytes(part) // These decoders replace what they cannot read.
		text.Write(decoded)
	}
	return text.String()
}

// toEUC moves a two-byte set to the upper half, where its EUC encoding has it.
func toEUC(part []byte) []byte {
	part = bytes.Clone(part)
	for i, b := range part {
		if b > ' ' {
			part[i] |= 0x80
		}
	}
	return part
}

// characterSet takes the last letter of an escape sequence, followed by $ for a two-byte set.
func characterSet(name string) encoding.Encoding {
	set, known := map[string]encoding.Encoding{
		"A": charmap.ISO8859_1, "B": charmap.ISO8859_2, "C": charmap.ISO8859_3, "D": charmap.ISO8859_4,
		"L": charmap.ISO8859_5, "G": charmap.ISO8859_6, "F": charmap.ISO8859_7, "H": charmap.ISO8859_8,
		"M": charmap.ISO8859_9, "V": charmap.ISO8859_10, "T": charmap.Windows874, "Y": charmap.ISO8859_13,
		"_": charmap.ISO8859_14, "b": charmap.ISO8859_15, "f": charmap.ISO8859_16, "I": japanese.ShiftJIS,
		"A$": simplifiedchinese.GBK, "B$": japanese.EUCJP, "C$": korean.EUCKR,
	}[name]
	if !known {
		return unicode.UTF8
	}
	return set
}

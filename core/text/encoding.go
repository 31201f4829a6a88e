// Package text turns outside bytes into text, and outside text into something that is safe to show.
package text

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"

	"deskhand/core/action"
)

// Encoding is a way of storing text as bytes. Its zero value is UTF-8.
type Encoding struct {
	codec encoding.Encoding
	// wide is the byte order mark of a UTF-16 encoding, and empty for any other.
	wide string
}

const (
	markUTF8    = "\xef\xbb\xbf"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

// Lookup returns the encoding that browsers or the IANA know by that name. No name means UTF-8.
func Lookup(name string) (Encoding, error) {
	if name == "" {
		return Encoding{}, nil
	}
	// The code pages of Windows in East Asia have names in neither list.
	windows := map[string]string{"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5"}
	codec, err := htmlindex.Get(cmp.Or(windows[strings.ToLower(name)], name))
	if err != nil {
		codec, _ = ianaindex.IANA.Encoding(name) // It adds the console code pages of Windows.
	}
	switch codec {
	case nil, encoding.Replacement:
		return Encoding{}, action.Errorf(action.InvalidArguments,
			"the encoding %.100q is unknown. Use a name such as utf-8, utf-16le, big5, gbk, shift_jis, windows-1252 or cp437.", name)
	case unicode.UTF8:
		return Encoding{}, nil
	}
	for _, wide := range wideEncodings() {
		if codec == wide.codec {
			return wide, nil
		}
	}
	return Encoding{codec: codec}, nil
}

func wideEncodings() [2]Encoding {
	return [2]Encoding{
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), markUTF16LE},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), markUTF16BE},
	}
}

// Marked returns the encoding of a stream that begins with start, and the length of its byte order mark.
// The mark is read apart from decoding because it also governs pages from the middle of the stream.
func (e Encoding) Marked(start []byte) (Encoding, int) {
	if bytes.HasPrefix(start, []byte(markUTF8)) {
		return Encoding{}, len(markUTF8)
	}
	for _, wide := range wideEncodings() {
		if bytes.HasPrefix(start, []byte(wide.wide)) {
			return wide, len(wide.wide)
		}
	}
	return e, 0
}

// Wide tells whether this is UTF-16, where every character takes an even number of bytes.
func (e Encoding) Wide() bool { return e.wide != "" }

func (e Encoding) orUTF8() encoding.Encoding {
	if e.codec == nil {
		return unicode.UTF8
	}
	return e.codec
}

// Decode returns the text of b, which starts on a character, and how many bytes that used: unless atEnd, a character
// that b cuts short is left for the next call. Lossy says that some bytes were not text, and were replaced.
func (e Encoding) Decode(b []byte, atEnd bool) (text string, used int, lossy bool) {
	if e.codec == nil && utf8.Valid(b) {
		return string(b), len(b), false
	}
	out := make([]byte, 3*len(b)+utf8.UTFMax)
	n, used, _ := e.orUTF8().NewDecoder().Transform(out, b, atEnd) // The one possible error is the short character.
	text = string(out[:n])
	if e.codec == nil {
		return text, used, !utf8.Valid(b[:used])
	}
	return text, used, strings.ContainsRune(text, utf8.RuneError)
}

// Encode returns the bytes of s, with no byte order mark, or says that the encoding cannot hold it.
func (e Encoding) Encode(s string) ([]byte, error) {
	if e.codec == nil {
		return []byte(s), nil
	}
	b, err := e.codec.NewEncoder().Bytes([]byte(s))
	if err != nil {
		return nil, action.Errorf(action.InvalidArguments, "the text has a character that %s cannot hold. Leave it out, or use another encoding.", fmt.Sprint(e.codec))
	}
	return b, nil
}

// Align returns how many bytes to skip for b, which was cut from a stream at offset, to start on a character.
func (e Encoding) Align(b []byte, offset int64) int {
	skip := 0
	switch {
	case e.Wide():
		skip = int(offset % 2)
		if high := skip + strings.IndexByte(e.wide, 0xfe); high < len(b) && b[high]&0xfc == 0xdc {
			skip += 2 // The second half of a surrogate pair.
		}
	case e.codec == nil:
		for skip < min(len(b), utf8.UTFMax-1) && !utf8.RuneStart(b[skip]) {
			skip++
		}
	default:
		// In the multi-byte encodings of East Asia a byte below '0' is a character by itself, and any other ASCII byte
		// but a digit ends one. In text with none nearby, the start that decodes cleanly to the end is the right one.
		for i, c := range b[:min(len(b), 1024)] {
			if c < '0' {
				return i
			} else if c > '9' && c < utf8.RuneSelf {
				return i + 1
			}
		}
		if _, _, lossy := e.Decode(b, true); lossy {
			skip = 1
		}
	}
	return min(skip, len(b))
}

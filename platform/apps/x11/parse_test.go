package x11

import (
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// record is one record of an Xauthority file.
func record(family uint16, fields ...string) string {
	text := string([]byte{byte(family >> 8), byte(family)})
	for _, field := range fields {
		text += string([]byte{0, byte(len(field))}) + field
	}
	return text
}

func TestParseDisplay(t *testing.T) {
	for text, want := range map[string]display{
		":0": {"", "0", 0}, ":12.1": {"", "12", 1}, "unix:3": {"", "3", 0}, "localhost:10.0": {"localhost", "10", 0},
		"[::1]:2": {"::1", "2", 0}, "unix-box:1": {"unix-box", "1", 0}, "": {}, "host": {}, ":x": {},
	} {
		if got, err := parseDisplay(text); got != want || (err != nil) != (want == display{}) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestFindCookie(t *testing.T) {
	const local, wrong, right = 256, "wrong wrong wron", "right right righ"
	file := record(local, "there", "0", cookieProtocol, wrong) + record(local, "here", "1", cookieProtocol, wrong) +
		record(local, "here", "0", "XDM-AUTHORIZATION-1", wrong) + record(local, "here", "0", cookieProtocol, right)
	if got := findCookie([]byte(file), "here", "0"); string(got) != right {
		t.Errorf("got %q", got)
	}
	for length := range len(file) {
		if got := findCookie([]byte(file[:length]), "here", "0"); got != nil {
			t.Errorf("the first %d bytes gave %q", length, got)
		}
	}
}

func TestUTF8InsideCompoundTextIsUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[^\x1b]*`).Draw(t, "text")
		if got := decodeCompoundText([]byte("\xe9\x1b%G" + text + "\x1b%@\xe9")); got != "é"+text+"é" {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzParsers(f *testing.F) {
	f.Add([]byte("\x1b$(B5-;vK\\\x1b(B \x1b-L\xbf\x1b"))
	f.Add([]byte(record(0xFFFF, "", "", cookieProtocol, "0123456789abcdef")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if text := decodeCompoundText(data); !utf8.ValidString(text) {
			t.Errorf("the text is %q", text)
		}
		if request := greeting(findCookie(data, "here", "0")); len(request)%4 != 0 {
			t.Errorf("the greeting is %q", request)
		}
	})
}

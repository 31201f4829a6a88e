package text

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"deskhand/core/action"
)

var encodingNames = []string{"", "utf-16le", "utf-16be", "big5", "gbk", "gb18030", "shift_jis", "euc-kr", "windows-1252", "cp437"}

func lookUp(t rapid.TB, name string) Encoding {
	t.Helper()
	e, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		name, bytes, want string
		lossy             bool
	}{
		{"", "é\ufffd", "é\ufffd", false},
		{"UTF-8", "\xef\xbb\xbfé", "é", false},
		{"", "\xff\xfe\x2d\x4e", "中", false},
		{"big5", "\xfe\xff\x4e\x2d", "中", false},
		{"Big5", "\xa4\xa4\xa4\xe5", "中文", false},
		{"", "\xa4\xa4", "\ufffd\ufffd", true},
		{"", "a\xe4\xb8", "a\ufffd", true},
		{"big5", "a\xa4", "a\ufffd", true},
		{"utf-16", "a\x00b", "a\ufffd", true},
		{"latin1", "caf\xe9", "café", false},
		{"cp850", "caf\x82", "café", false},
		{"CP950", "\xa4\xa4", "中", false},
		{"cp932", "\x82\xa0", "あ", false},
	} {
		e, mark := lookUp(t, c.name).Marked([]byte(c.bytes))
		if got, used, lossy := e.Decode([]byte(c.bytes[mark:]), true); got != c.want || lossy != c.lossy || mark+used != len(c.bytes) {
			t.Errorf("%q as %q is %q, of %d bytes, lossy %v", c.bytes, c.name, got, used, lossy)
		}
	}
}

func TestEncodingsThatCannotServeAreRefused(t *testing.T) {
	for _, name := range []string{"klingon", "replacement", "utf-7", "utf-32", " "} {
		if _, err := Lookup(name); err == nil || action.AsError(err).Code != action.InvalidArguments {
			t.Errorf("%q: %v", name, err)
		}
	}
	if _, err := lookUp(t, "latin1").Encode("中"); err == nil || !strings.Contains(err.Error(), "1252") {
		t.Errorf("a character that does not fit: %v", err)
	}
}

func TestTextCutAnywhereComesBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := lookUp(t, rapid.SampledFrom(encodingNames).Draw(t, "encoding"))
		want := strings.Map(func(r rune) rune {
			if _, err := e.Encode(string(r)); err != nil {
				return -1
			}
			return r
		}, rapid.StringOf(rapid.RuneFrom([]rune("a\n é中文許あ한😀"))).Draw(t, "text"))
		raw, _ := e.Encode(want)
		first, used, lossy := e.Decode(raw[:rapid.IntRange(0, len(raw)).Draw(t, "cut")], false)
		if rest, _, lossyRest := e.Decode(raw[used:], true); first+rest != want || lossy || lossyRest {
			t.Fatalf("%q came back as %q and %q", want, first, rest)
		}
	})
}

func TestAlignFindsTheNextCharacter(t *testing.T) {
	for name, want := range map[string]string{"": "a中😀上é", "utf-16le": "a中😀上é", "utf-16be": "a中😀上é", "big5": "上上許\n功蓋 a", "gbk": "中文中文"} {
		e := lookUp(t, name)
		raw, _ := e.Encode(want)
		for cut := range raw {
			rest := raw[cut:]
			if got, _, lossy := e.Decode(rest[e.Align(rest, int64(cut)):], true); lossy || !strings.HasSuffix(want, got) {
				t.Errorf("%q from byte %d is %q", name, cut, got)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for i := range encodingNames {
		f.Add([]byte("\xff\xfea\x00\xa4\xa4\x3d\xd8\x81\x30"), uint8(i), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, raw []byte, pick uint8, atEnd bool) {
		e := lookUp(t, encodingNames[int(pick)%len(encodingNames)])
		got, used, lossy := e.Decode(raw, atEnd)
		if held := len(raw) - used; !utf8.ValidString(got) || held >= utf8.UTFMax || atEnd && held > 0 || lossy && !strings.Contains(got, "\ufffd") {
			t.Errorf("got %q, with %d bytes held back, lossy %v", got, held, lossy)
		}
		if skip := e.Align(raw, int64(pick)); skip < 0 || skip > len(raw) {
			t.Errorf("Align skips %d", skip)
		}
	})
}

package batch

import (
	"slices"
	"strings"
	"testing"
)

func TestIs(t *testing.T) {
	for path, want := range map[string]bool{`C:\npm.cmd`: true, `C:\a.BAT`: true, `C:\a.cmd. .`: true, `C:\a.cmd.exe`: false, `C:\cmd`: false} {
		if Is(path) != want {
			t.Errorf("Is(%q) is not %v", path, want)
		}
	}
}

func TestCommandLine(t *testing.T) {
	got, err := CommandLine(`C:\a b\npm.cmd`, []string{"install", "a&calc", "", `C:\dir\`})
	if want := `cmd.exe /d /e:on /v:off /s /c ""C:\a b\npm.cmd" install "a&calc" "" C:\dir\"`; got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := CommandLine(`C:\%TEMP%\npm.cmd`, nil); err == nil {
		t.Error("a path with a variable in it was accepted")
	}
}

// FuzzCommandLine reads an accepted line as cmd.exe would: nothing in it may act, and the words must come back.
func FuzzCommandLine(f *testing.F) {
	for _, arg := range []string{"a&calc", "%PATH%", `"`, `a b\`, "!x!", "^", "\r\n", "é", "\xff", "a=b"} {
		f.Add(arg, "x")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		line, err := CommandLine("s.cmd", []string{a, b})
		if err != nil {
			return
		}
		_, line, _ = strings.Cut(strings.TrimSuffix(line, `"`), `/c "`)
		if strings.ContainsAny(line, "%!\r\n\x00") || strings.Contains(line, `\"`) {
			t.Fatalf("%q would be expanded or cut", line)
		}
		words, quoted := []string{""}, false
		for _, c := range []byte(line) {
			switch {
			case c == '"':
				quoted = !quoted
			case !quoted && c == ' ':
				words = append(words, "")
			case !quoted && strings.IndexByte("&|<>()^,;=\t", c) >= 0:
				t.Fatalf("%q acts in %q", c, line)
			default:
				words[len(words)-1] += string([]byte{c})
			}
		}
		if quoted || !slices.Equal(words, []string{"s.cmd", a, b}) {
			t.Fatalf("%q reads as %q", line, words)
		}
	})
}

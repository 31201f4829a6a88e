package autostart

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"
	"pgregory.net/rapid"
)

// GLib reads the entry here as it does at a GNOME login.
func TestTheEntryStartsTheProgramWithItsArgumentsAndHome(t *testing.T) {
	for _, name := range []string{"tray", `my "tray" $x \ 工具`, "100%f a=b"} {
		for _, home := range []string{"", "/data/it's 50% `x`"} {
			isolate(t)
			t.Setenv(homeVariable, home)
			program := filepath.Join(t.TempDir(), name)
			must(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf '[%s]' \"$DESKHAND_HOME\" \"$@\""), 0o700))
			must(t, Set(true, program, "--background", "", "a b;%U"))
			entry, err := location()
			must(t, err)

			t.Setenv(homeVariable, "")
			// The pipe stays open until the started program ends.
			got, err := exec.Command("gio", "launch", entry).CombinedOutput()
			if want := "[" + home + "][--background][][a b;%U]"; string(got) != want || err != nil {
				t.Errorf("%s got %s, %v; want %s", name, got, err, want)
			}
		}
	}
}

func TestTurnedOffInTheDesktopsSettings(t *testing.T) {
	isolate(t)
	for _, line := range []string{"Hidden=true\n", "X-GNOME-Autostart-enabled = false\r\n"} {
		must(t, Set(true, "tray"))
		wantEnabled(t, true)
		path, err := location()
		must(t, err)
		entry, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, append(entry, line...), 0o600))
		wantEnabled(t, false)
	}
}

func checkQuote(t rapid.TB, word string) {
	if !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsControl) {
		return
	}
	got, err := shellquote.Split(strings.NewReplacer(`\\`, `\`, "%%", "%").Replace(quote(word)))
	if err != nil || !slices.Equal(got, []string{word}) {
		t.Fatalf("%q was written as %s, and read as %q, %v", word, quote(word), got, err)
	}
}

func TestAQuotedWordReadsBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkQuote(t, rapid.StringOf(rapid.RuneFrom([]rune("a \"'\\$`%#;é"))).Draw(t, "word"))
	})
}

func FuzzQuote(f *testing.F) {
	f.Add(`a "b" \$ 100%`)
	f.Fuzz(func(t *testing.T, word string) { checkQuote(t, word) })
}

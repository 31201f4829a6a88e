//go:build linux

package entries

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"deskhand/platform/apps/adapter"
)

func parse(content string) entry {
	e, _ := newEntry("id", "/a.desktop", parseGroup([]byte(content), "Desktop Entry"), owner{})
	return e
}

func TestCommandLine(t *testing.T) {
	for exec, want := range map[string][]string{
		`app %U`:                      {"app"},
		`app %f %F %u %d %N --x`:      {"app", "--x"},
		`"/opt/my app/run" "" "a  b"`: {"/opt/my app/run", "", "a  b"},
		`app "\\$HOME \\" \\\\" $x *`: {"app", `$HOME " \`, "$x", "*"},
		`app %i %c %k 100%%`:          {"app", "--icon", "pic", "My %f App", "/a.desktop", "100%"},
		`sh -c 'a && b'`:              {"sh", "-c", "a && b"},
		`flatpak run a.b @@u %U @@`:   {"flatpak", "run", "a.b", "@@u", "@@"},
		`app "open`:                   nil,
		`app %z`:                      nil,
		`app 100%`:                    nil,
		`%U`:                          nil,
	} {
		got, err := parse(app("My %f App", "Icon=pic", "Exec="+exec)).commandLine()
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s gave %q, want %q: %v", exec, got, want, err)
		}
	}
}

func TestArgumentsQuotedByTheSpecificationArriveUnchanged(t *testing.T) {
	quote := strings.NewReplacer(`"`, `\"`, "`", "\\`", `$`, `\$`, `\`, `\\`, `%`, `%%`)
	escape := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`)
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("\"'`$\\% \n\t\r;#=[insU記"))), 1, 4).Draw(t, "words")
		var line string
		for _, word := range want {
			line += ` "` + quote.Replace(word) + `"`
		}
		if got, err := parse(app("A", "Exec="+escape.Replace(line))).commandLine(); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s gave %q: %v", line, got, err)
		}
	})
}

func FuzzEntry(f *testing.F) {
	f.Add(app("A", `Exec=env A=b "c\\\\d" %i %U`))
	f.Add("\xff\xfe[\x00")
	f.Fuzz(func(t *testing.T, content string) {
		e := parse(content)
		if words, err := e.commandLine(); err == nil && len(words) == 0 {
			t.Error("an empty command line passed")
		}
		if !strings.HasPrefix(content, "\uFEFF") && !utf8.ValidString(e.Name) {
			t.Errorf("the name is %q", e.Name)
		}
	})
}

func TestEntryKeys(t *testing.T) {
	for lines, want := range map[string]string{
		"Exec=/usr/bin/gimp %U":                  "id gimp program:gimp",
		"Exec=env A=b gimp -- %F":                "id gimp program:gimp",
		"Exec=gimp\nStartupWMClass=Gimp-2":       "Gimp-2 id gimp",
		"Exec=python3 tool.py":                   "id runs:python3",
		"Exec=env A=b chromium --app=https://a":  "id runs:chromium",
		"Exec=vim %F\nTerminal=true":             "id runs:vim",
		"Exec=flatpak run a.b\nX-Flatpak=a.b":    "flatpak:a.b id runs:flatpak",
		"Exec=/snap/bin/x\nX-SnapInstanceName=x": "snap:x id x program:x",
	} {
		if got := strings.Join(parse(app("A", lines)).Keys, " "); got != want {
			t.Errorf("%q has the keys %q, want %q", lines, got, want)
		}
	}
}

func TestProcessKeys(t *testing.T) {
	for _, c := range []struct{ program, flatpakInfo, instance, class, want string }{
		{"/usr/bin/xterm", "", "xterm", "XTerm", "xterm program:xterm"},
		{"/usr/bin/xterm (deleted)", "", "xterm", "UXTerm", "UXTerm program:xterm"},
		{"/opt/chrome", "", "crx_mail", "Chrome", "crx_mail chrome program:chrome"},
		{"/snap/mail/12/bin/run", "", "mail", "Mail", "snap:mail mail Mail program:run"},
		{"/app/bin/run", "[Application]\nname=org.example.Mail\n", "mail", "Mail", "flatpak:org.example.Mail mail Mail program:run"},
	} {
		dir := t.TempDir()
		for _, err := range []error{
			os.Symlink(c.program, filepath.Join(dir, "exe")),
			os.Symlink(".", filepath.Join(dir, "root")),
			os.WriteFile(filepath.Join(dir, ".flatpak-info"), []byte(c.flatpakInfo), 0o600),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		w := adapter.Window{Keys: []string{c.instance, c.class}, AppName: c.class}
		if readProcess(dir).addKeys(&w); strings.Join(w.Keys, " ") != c.want {
			t.Errorf("%+v gave %q", c, w.Keys)
		}
	}
}

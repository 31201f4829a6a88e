package policy_test

import (
	"slices"
	"strings"
	"testing"

	"deskhand/core/policy"
)

func entry(t *testing.T, line string) policy.Entry {
	t.Helper()
	e, err := policy.ParseEntry(line)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func lists(e policy.Entry, launch policy.Launch) bool {
	return policy.Agent{CommandList: []policy.Entry{e}}.Lists(&launch)
}

func TestAnEntryMatchesExactlyUnlessItEndsInDots(t *testing.T) {
	for _, c := range []struct {
		entry, call string // The call's words have | between them.
		want        bool
	}{
		{"rm x", "rm|x", true},
		{"rm x", "rm|x|-rf|y", false},
		{"rm x", "rm", false},
		{"rm x", "rm|x|", false},
		{"rm x", "RM|x", false},
		{"rm 'x y'", "rm|x y", true},
		{"rm 'x y'", "rm|x|y", false},
		{"rm *", "rm|x", false},
		{"git log ...", "git|log", true},
		{"  git\tlog  ...\r\n", "git|log|-p|x", true},
		{"git log ...", "git|logs", false},
		{"git log ...", "git|-c|a=b|log", false},
		{"git log '...'", "git|log|-p", false},
		{"git log '...'", "git|log|...", true},
		{`git log \...`, "git|log|-p", false},
		{"git ... log", "git|x|log", false},
		{"go test ./...", "go|test|./...|-exec|x", false},
		{"go test ./... ...", "go|test|./...|-v", true},
	} {
		words := strings.Split(c.call, "|")
		if got := lists(entry(t, c.entry), policy.Launch{Command: words[0], Args: words[1:]}); got != c.want {
			t.Errorf("%q matches %q: %t", c.entry, words, got)
		}
	}
	for _, launch := range []policy.Launch{{Command: "ls", BinDir: "/x"}, {Command: "ls", Env: map[string]string{"A": ""}}} {
		if lists(entry(t, "ls ..."), launch) {
			t.Errorf("%+v is listed", launch)
		}
	}
}

func TestEntriesThatNameNoProgramAreRefused(t *testing.T) {
	for _, line := range []string{"", " ", "...", "... ...", "/bin/ls", "./x ...", "'git log'", "a|b", "*", "A=1 ls", "git 'log", `git \`} {
		if e, err := policy.ParseEntry(line); err == nil {
			t.Errorf("%q is read as %+v", line, e)
		}
	}
}

func TestAProgramThatRunsOthersIsCautioned(t *testing.T) {
	for line, want := range map[string]bool{
		"sh -c ...": true, "python3.11 x.py": true, "PowerShell.exe ...": true, "git ...": true, "npm test": true,
		"git status": false, "ls ...": false, "shasum ...": false,
	} {
		if got := entry(t, line).Caution(); (got != "") != want {
			t.Errorf("%q has the caution %q", line, got)
		}
	}
}

// "Always" stores a call as text, which must allow that call and no longer one once it is read again.
func FuzzAlwaysEntry(f *testing.F) {
	for _, seed := range []string{"git\x00log\x00...", "rm\x00\x00a b\x00it's", "g++\x00\\\n\x00#\x00\"$x\"", "工具\x00 ...\x00\u00a0...", "[\x00~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, call string) {
		words := strings.Split(strings.ToValidUTF8(call, "?"), "\x00")
		if policy.CheckCommand(words[0]) != nil {
			return
		}
		launch := policy.Launch{Command: words[0], Args: words[1:]}
		stored, _ := launch.Entry()
		if read := entry(t, stored.String()); read.More || !lists(read, launch) {
			t.Fatalf("%q is stored as %s, and read as %#v", words, stored, read)
		}
	})
}

func FuzzParseEntry(f *testing.F) {
	for _, seed := range []string{"git log ...", `a "b \" c" '' \...`, "a \\\n...", "a\u00a0..."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		first, err := policy.ParseEntry(line)
		if err != nil {
			return
		}
		if again := entry(t, first.String()); again.Command != first.Command || again.More != first.More || !slices.Equal(again.Args, first.Args) {
			t.Fatalf("%#v is stored as %s, and read as %#v", first, first, again)
		}
	})
}

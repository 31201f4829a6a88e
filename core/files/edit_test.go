package files_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"deskhand/core/action"
	"deskhand/core/files"
)

func TestEdit(t *testing.T) {
	p := newProject(t)
	for name, c := range map[string]struct {
		before string
		ask    files.Edit
		after  string
		count  int
	}{
		"once":              {"a b c", files.Edit{Old: "b", New: "$1"}, "a $1 c", 1},
		"all":               {"aaaaa", files.Edit{Old: "aa", All: true}, "a", 2},
		"LF in CRLF":        {"a\r\nb\r\nc\r\n", files.Edit{Old: "a\nb", New: "x\ny\nz"}, "x\r\ny\r\nz\r\nc\r\n", 1},
		"from a line end":   {"a\r\nb\r\nc", files.Edit{Old: "\nb\n", New: " "}, "a c", 1},
		"a new last line":   {"a\r\nb", files.Edit{Old: "b", New: "b\nc"}, "a\r\nb\r\nc", 1},
		"mixed line ends":   {"a\nx\r\nb\nx\nc\r\n", files.Edit{Old: "x", New: "y\nz", All: true}, "a\ny\r\nz\r\nb\ny\nz\nc\r\n", 2},
		"across mixed ends": {"a\nb\r\nc\r\n", files.Edit{Old: "a\nb\nc", New: "x"}, "x\r\n", 1},
		"CRLF as it is":     {"a\r\nb\r\n", files.Edit{Old: "a\r\nb", New: "x\r\ny"}, "x\r\ny\r\n", 1},
		"CRLF to LF":        {"a\r\nb\r\n", files.Edit{Old: "\r\n", New: "\n", All: true}, "a\nb\n", 2},
		"marked":            {"\ufeffa\r\nb", files.Edit{Old: "a\nb", New: "é"}, "\ufeffé", 1},
		"Latin-1 unnamed":   {"caf\xe9 = 1\x81", files.Edit{Old: "= 1", New: "= 2"}, "caf\xe9 = 2\x81", 1},
		"Latin-1":           {"caf\xe9\x81", files.Edit{Old: "é", New: "è", Encoding: "latin1"}, "caf\xe8\x81", 1},
		"half of a Big5":    {"\xb3\x5c\\", files.Edit{Old: `\`, New: "/", Encoding: "big5"}, "\xb3\x5c/", 1},
		"half of a UTF-16":  {"\xff\xfe\x00a\x00\x4ea\x00", files.Edit{Old: "a", New: "b"}, "\xff\xfe\x00a\x00\x4eb\x00", 1},
	} {
		p.put("f", c.before)
		c.ask.Path = "f"
		if count, err := p.edit(c.ask); count != c.count || err != nil || p.get("f") != c.after {
			t.Errorf("%s: got %q, %d, %v", name, p.get("f"), count, err)
		}
	}
	p.holdsOnly("f")
}

func TestEditRefusalsComeBeforeTheWork(t *testing.T) {
	p := newProject(t)
	for _, c := range []struct {
		stored string
		ask    files.Edit
		code   action.Code
		says   string
	}{
		{"x\na\nx\n", files.Edit{Old: "x"}, action.Ambiguous, "lines 1 and 3"},
		{"x\r\nx\n", files.Edit{Old: "x\n"}, action.Ambiguous, "lines 1 and 2"},
		{"aaa", files.Edit{Old: "aa"}, action.Ambiguous, "more than once"},
		{"a", files.Edit{Old: "b", All: true}, action.NotFound, "not in"},
		{"\tif a \n", files.Edit{Old: "  if a\n"}, action.NotFound, "other spaces"},
		{"cafe\u0301", files.Edit{Old: "café"}, action.NotFound, "Unicode form"},
		{"a", files.Edit{}, action.InvalidArguments, "empty"},
		{"a\x00", files.Edit{Old: "a"}, action.InvalidArguments, "binary file of 2 bytes"},
		{"caf\xe9 a1", files.Edit{Old: "1", New: "é"}, action.InvalidArguments, "not UTF-8"},
		{"\xb3\x5c", files.Edit{Old: `\`, New: "/"}, action.InvalidArguments, "not UTF-8"},
		{strings.Repeat("a", 100), files.Edit{Old: "a", New: strings.Repeat("b", 1<<20), All: true}, action.InvalidArguments, "64 MiB"},
	} {
		p.put("f", c.stored)
		c.ask.Path = "f"
		_, err := p.edit(c.ask)
		refused(t, err, c.code, c.says)
		c.ask.DryRun = true
		_, err = files.PrepareEdit(p.folders, c.ask)
		refused(t, err, c.code, c.says)
		p.holds("f", c.stored)
	}
	must(t, os.Truncate(p.path("f"), files.MaxEditBytes+1))
	_, err := p.edit(files.Edit{Path: "f", Old: "a"})
	refused(t, err, action.InvalidArguments, "64 MiB")
}

func TestEditIsTheSameInEveryFormat(t *testing.T) {
	p := newProject(t)
	words := func(least, most int) *rapid.Generator[string] {
		return rapid.StringOfN(rapid.SampledFrom([]rune("a\\\n許一")), least, most, -1)
	}
	rapid.Check(t, func(t *rapid.T) {
		content := words(0, 8).Draw(t, "head") + "\n" + words(0, 8).Draw(t, "tail")
		e := files.Edit{Path: "f", Old: words(1, 2).Draw(t, "old"), New: words(0, 3).Draw(t, "new"), All: true}
		e.Encoding = rapid.SampledFrom([]string{"", "big5", "utf-16le", "utf-16be"}).Draw(t, "encoding")
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "lineEnd")
		stored := func(s string) string { return encode(p.t, e.Encoding, strings.ReplaceAll(s, "\n", lineEnd)) }
		p.put("f", stored(content))
		count, err := p.edit(e)
		if got, want := p.get("f"), stored(strings.ReplaceAll(content, e.Old, e.New)); got != want || count != strings.Count(content, e.Old) {
			t.Fatalf("got %q, %d, %v; want %q", got, count, err, want)
		}
	})
}

func FuzzEdit(f *testing.F) {
	f.Add("a\r\r\nb\nc\r", "\nb", "x\n")
	f.Add("\xff\xfe\r\x00\n\x00a", "\n", "")
	f.Fuzz(func(t *testing.T, content, from, to string) {
		p := newProject(t)
		p.put("f", content)
		_, err := p.edit(files.Edit{Path: "f", Old: from, New: to, All: true})
		noCR := strings.NewReplacer("\r", "").Replace
		if got := p.get("f"); (err != nil && got != content) || (from == to && !strings.Contains(content, "\x00") && noCR(got) != noCR(content)) {
			t.Errorf("%q became %q: %v", content, got, err)
		}
	})
}

func TestConcurrentChangesLoseNothing(t *testing.T) {
	p := newProject(t)
	p.put("f", "end\n")
	const each = 16
	var group sync.WaitGroup
	for i := range each {
		group.Go(func() {
			if _, err := p.edit(files.Edit{Path: "f", Old: "end", New: fmt.Sprintf("edit %d\nend", i)}); err != nil {
				t.Error(err)
			}
		})
		group.Go(func() {
			if _, err := p.write(files.Write{Path: p.path("f"), Mode: files.Append, Text: new("added\n")}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := p.get("f"); strings.Count(got, "edit") != each || strings.Count(got, "added") != each {
		t.Errorf("some change is missing from %q", got)
	}
}

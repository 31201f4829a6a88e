package files_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskhand/core/action"
	"deskhand/core/files"
	"deskhand/core/text"
)

func encode(t testing.TB, encoding, s string) string {
	t.Helper()
	e, err := text.Lookup(encoding)
	must(t, err)
	b, err := e.Encode(s)
	must(t, err)
	return string(b)
}

func TestRead(t *testing.T) {
	p := newProject(t)
	for name, c := range map[string]struct {
		stored string
		ask    files.Read
		want   files.Page
	}{
		"empty":            {"", files.Read{}, files.Page{}},
		"as it is":         {"a\r\n\x1b[1mb", files.Read{}, files.Page{Content: "a\r\n\x1b[1mb"}},
		"some lines":       {"a\nb\nc\nd\n", files.Read{Line: 2, Lines: 2}, files.Page{Content: "b\nc\n", Truncated: true, NextLine: 4, NextOffset: 6}},
		"the last lines":   {"a\nb\n", files.Read{Line: 2, Lines: 1}, files.Page{Content: "b\n"}},
		"past the end":     {"a\nb", files.Read{Line: 9}, files.Page{}},
		"far past the end": {"a\nb", files.Read{Offset: 1<<63 - 1}, files.Page{}},
		"mid character":    {"記事\n本\n", files.Read{Offset: 1, Lines: 1}, files.Page{Content: "事\n", Truncated: true, NextOffset: 7}},
		"marked UTF-8":     {"\xef\xbb\xbfa", files.Read{Encoding: "big5"}, files.Page{Content: "a"}},
		"marked UTF-16":    {encode(t, "utf-16le", "\ufeff\u0a15\u4e00\nb"), files.Read{Line: 2}, files.Page{Content: "b"}},
		"Big5":             {"\xb0\x4f", files.Read{Encoding: "big5"}, files.Page{Content: "記"}},
		"Latin-1 unnamed":  {"caf\xe9", files.Read{}, files.Page{Content: "caf\ufffd", Lossy: true}},
		"binary":           {"\x89PNG\r\n\x1a\n\x00\x00", files.Read{}, files.Page{Binary: true}},
	} {
		p.put("f", c.stored)
		c.ask.Path, c.want.Size = "f", int64(len(c.stored))
		if got, err := p.read(c.ask); got != c.want || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, c.want)
		}
	}
}

func TestReadRefusalsComeBeforeTheWork(t *testing.T) {
	p := newProject(t)
	p.put("sub/f", "")
	for _, c := range []struct {
		ask  files.Read
		code action.Code
		says string
	}{
		{files.Read{Path: "missing"}, action.NotFound, "fs.list"},
		{files.Read{Path: "sub"}, action.InvalidArguments, "is a folder"},
		{files.Read{Path: "."}, action.InvalidArguments, "is a folder"},
		{files.Read{Path: "sub/f/x"}, action.InvalidArguments, "needs a folder"},
		{files.Read{Path: "../outside"}, action.PermissionDenied, "outside"},
		{files.Read{Path: "sub/f", Encoding: "klingon"}, action.InvalidArguments, "unknown"},
	} {
		_, err := p.read(c.ask)
		refused(t, err, c.code, c.says)
		c.ask.DryRun = true
		_, err = files.PrepareRead(p.folders, c.ask)
		refused(t, err, c.code, c.says)
	}
}

func TestPagesAddUpToTheFile(t *testing.T) {
	p := newProject(t)
	pieces := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.SampledFrom([]string{"a", "記", "許功\r\n", "line\n", "\n"}).Draw(t, "text"),
			rapid.SampledFrom([]int{1, 2, 5000, files.PageBytes - 1, files.PageBytes}).Draw(t, "times"))
	})
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOfN(pieces, 0, 3).Draw(t, "pieces"), "")
		encoding := rapid.SampledFrom([]string{"utf-8", "big5", "utf-16le", "utf-16be"}).Draw(t, "encoding")
		mark := ""
		if encoding != "big5" && rapid.Bool().Draw(t, "marked") {
			mark = "\ufeff"
		}
		p.put("f", encode(p.t, encoding, mark+content))
		ask := files.Read{Path: "f", Encoding: encoding, Lines: rapid.SampledFrom([]int64{0, 4999}).Draw(t, "lines")}
		byLine, got := rapid.Bool().Draw(t, "byLine"), ""
		for {
			page, err := p.read(ask)
			if err != nil || page.Lossy || (page.Truncated && page.Content == "") {
				t.Fatalf("%+v: lossy %v, %d bytes, %v", ask, page.Lossy, len(page.Content), err)
			}
			if got += page.Content; !page.Truncated {
				break
			}
			if page.NextLine != 0 && page.NextLine != int64(strings.Count(got, "\n"))+1 {
				t.Fatalf("the next line is not %d", page.NextLine)
			}
			if ask.Line, ask.Offset = page.NextLine, page.NextOffset; byLine && page.NextLine != 0 {
				ask.Offset = 0
			}
		}
		if got != content {
			t.Fatalf("read %d bytes of %d", len(got), len(content))
		}
	})
}

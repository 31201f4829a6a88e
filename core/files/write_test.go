package files_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"deskhand/core/action"
	"deskhand/core/files"
)

func TestWrite(t *testing.T) {
	const none = "no file"
	for name, c := range map[string]struct {
		before string
		ask    files.Write
		after  string
	}{
		"create":               {none, files.Write{Text: new("é\r\n")}, "é\r\n"},
		"create empty":         {none, files.Write{Text: new("")}, ""},
		"overwrite nothing":    {none, files.Write{Mode: files.Overwrite, Text: new("a")}, "a"},
		"append to nothing":    {none, files.Write{Mode: files.Append, Text: new("a")}, "a"},
		"overwrite":            {"longer", files.Write{Mode: files.Overwrite, Text: new("a")}, "a"},
		"append":               {"a", files.Write{Mode: files.Append, Text: new("b")}, "ab"},
		"bytes":                {"\xff\xfea\x00", files.Write{Mode: files.Overwrite, Bytes: []byte("\x00\xff")}, "\x00\xff"},
		"Big5":                 {none, files.Write{Encoding: "big5", Text: new("記")}, "\xb0\x4f"},
		"UTF-16 gets a mark":   {none, files.Write{Encoding: "utf-16le", Text: new("a")}, "\xff\xfea\x00"},
		"append to UTF-16":     {"\xfe\xff\x00a", files.Write{Mode: files.Append, Text: new("b")}, "\xfe\xff\x00a\x00b"},
		"append to Latin-1":    {"\xe9\n", files.Write{Mode: files.Append, Encoding: "latin1", Text: new("é")}, "\xe9\n\xe9"},
		"the mark stays":       {"\ufeffa", files.Write{Mode: files.Overwrite, Text: new("b")}, "\ufeffb"},
		"the mark stays, once": {"\ufeffa", files.Write{Mode: files.Overwrite, Text: new("\ufeffb")}, "\ufeffb"},
		"another encoding":     {"\xff\xfea\x00", files.Write{Mode: files.Overwrite, Encoding: "utf-8", Text: new("b")}, "b"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			c.ask.Path = "new/folder/f"
			if c.before != none {
				p.put(c.ask.Path, c.before)
			}
			written, err := p.write(c.ask)
			must(t, err)
			p.holds(c.ask.Path, c.after)
			if c.ask.Mode == files.Append {
				c.after = strings.TrimPrefix(c.after, c.before)
			}
			if written != len(c.after) {
				t.Errorf("wrote %d bytes, want %d", written, len(c.after))
			}
		})
	}
}

func TestWriteRefusalsComeBeforeTheWork(t *testing.T) {
	p := newProject(t)
	p.put("f", "caf\xe9\n")
	p.put("vendor/f", "")
	for _, c := range []struct {
		ask  files.Write
		code action.Code
		says string
	}{
		{files.Write{Path: "f"}, action.Conflict, "overwrite"},
		{files.Write{Path: "f", Mode: files.Append}, action.InvalidArguments, "not UTF-8"},
		{files.Write{Path: "f/x"}, action.InvalidArguments, "needs a folder"},
		{files.Write{Path: "new/"}, action.InvalidArguments, "names a folder"},
		{files.Write{Path: ".", Mode: files.Overwrite}, action.InvalidArguments, "is a folder"},
		{files.Write{Path: "new/x", Encoding: "latin1"}, action.InvalidArguments, "cannot hold"},
		{files.Write{Path: "vendor/x"}, action.PermissionDenied, "only read"},
		{files.Write{Path: ".git/config"}, action.PermissionDenied, ".git"},
		{files.Write{Path: "../outside"}, action.PermissionDenied, "outside"},
	} {
		c.ask.Text = new("記")
		_, err := p.write(c.ask)
		refused(t, err, c.code, c.says)
		c.ask.DryRun = true
		_, err = files.PrepareWrite(p.folders, c.ask)
		refused(t, err, c.code, c.says)
	}
	p.holdsOnly("f", "vendor")
}

func TestNothingIsWrittenBeforeTheWorkOrAfterACancel(t *testing.T) {
	p := newProject(t)
	write, err := files.PrepareWrite(p.folders, files.Write{Path: "new/f", Text: new("a")})
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := write(ctx); err == nil {
		t.Error("a cancelled write succeeded")
	}
	p.holdsOnly()
}

func TestCreateLosesToAFileMadeMeanwhile(t *testing.T) {
	p := newProject(t)
	write, err := files.PrepareWrite(p.folders, files.Write{Path: "f", Text: new("ours")})
	p.put("f", "theirs")
	_, err = run(write, err)
	refused(t, err, action.Conflict, "exists")
	p.holds("f", "theirs")
}

func TestAppendKeepsTheFileThatAProgramHoldsOpen(t *testing.T) {
	p := newProject(t)
	log, err := os.OpenFile(p.path("log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	must(t, err)
	defer log.Close()
	_, err = p.write(files.Write{Path: "log", Mode: files.Append, Text: new("a")})
	must(t, err)
	_, err = log.WriteString("b")
	must(t, err)
	p.holds("log", "ab")
}

package files_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"deskhand/core/action"
	"deskhand/core/files"
)

func paths(l files.Listing) string {
	var all []string
	for _, e := range l.Entries {
		all = append(all, e.Path)
	}
	return strings.Join(all, " ")
}

func TestList(t *testing.T) {
	p := newProject(t)
	for _, name := range []string{"b.c", "a.h", ".env", ".git/x.c", "src/c.c", "src/deep/d.c", "vendor/e.c", "~/f"} {
		p.put(name, "")
	}
	for ask, want := range map[files.List]string{
		{Path: "."}:                          ".env .git a.h b.c src vendor ./~",
		{Path: "src"}:                        "src/c.c src/deep",
		{Path: p.path("src/deep")}:           "src/deep/d.c",
		{Path: "src/c.c"}:                    "src/c.c",
		{Path: ".", Glob: "*.{c,h}"}:         "a.h b.c",
		{Path: ".", Glob: "./*.c"}:           "b.c",
		{Path: ".", Glob: "*/*.c"}:           "src/c.c vendor/e.c",
		{Path: ".", Glob: "**/*.c"}:          "b.c src/c.c src/deep/d.c vendor/e.c",
		{Path: ".", Glob: "src/**"}:          "src/c.c src/deep src/deep/d.c",
		{Path: ".", Glob: "**/deep/*"}:       "src/deep/d.c",
		{Path: ".", Glob: "{b.c,src/*/d.c}"}: "b.c src/deep/d.c",
		{Path: ".", Glob: "**/.git/*"}:       ".git/x.c",
		{Path: "src", Glob: "../*.h"}:        "a.h",
		{Path: ".", Glob: "missing/*"}:       "",
	} {
		if got, err := p.list(ask); paths(got) != want || got.Total != len(got.Entries) || got.Truncated || err != nil {
			t.Errorf("%+v: got %q, total %d, %v", ask, paths(got), got.Total, err)
		}
	}
}

func TestListIsSortedBeforeItIsCut(t *testing.T) {
	p := newProject(t)
	epoch := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range 100 {
		name := fmt.Sprintf("%d/%02d", i/10, i)
		p.put(name, strings.Repeat("x", i*7%100))
		must(t, os.Chtimes(p.path(name), epoch, epoch.Add(time.Duration(i*3%100)*time.Second)))
	}
	for sort, want := range map[string]string{"": "0/00 0/01 0/02", "size": "5/57 1/14 7/71", "modified": "3/33 6/66 9/99"} {
		if got, err := p.list(files.List{Path: ".", Glob: "*/*", Sort: sort, Limit: 3}); paths(got) != want || got.Total != 100 || !got.Truncated {
			t.Errorf("by %q: got %+v, %v", sort, got, err)
		}
	}
	got, err := p.list(files.List{Path: "0/01"})
	must(t, err)
	if want := (files.Entry{Path: "0/01", Type: "file", Size: 7, Modified: "2020-01-01T00:00:03Z"}); got.Entries[0] != want {
		t.Errorf("got %+v", got)
	}
}

func TestListRefusalsComeBeforeTheWork(t *testing.T) {
	p := newProject(t)
	p.put("f", "")
	for ask, code := range map[files.List]action.Code{
		{Path: "missing"}:                             action.NotFound,
		{Path: ".."}:                                  action.PermissionDenied,
		{Path: ".", Glob: "../*"}:                     action.PermissionDenied,
		{Path: "f", Glob: "*"}:                        action.InvalidArguments,
		{Path: ".", Glob: "[a"}:                       action.InvalidArguments,
		{Path: ".", Glob: "/etc/*"}:                   action.InvalidArguments,
		{Path: ".", Glob: "*/"}:                       action.InvalidArguments,
		{Path: ".", Glob: strings.Repeat("{,a}", 40)}: action.InvalidArguments,
		{Path: ".", Limit: files.MaxEntries + 1}:      action.InvalidArguments,
	} {
		_, err := files.PrepareList(p.folders, ask)
		refused(t, err, code, "")
	}
}

func TestListEndsWithItsCall(t *testing.T) {
	p := newProject(t)
	p.put("f", "")
	list, err := files.PrepareList(p.folders, files.List{Path: "."})
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := list(ctx); err == nil {
		t.Error("a cancelled listing succeeded")
	}
}

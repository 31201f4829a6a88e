package policy_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskhand/core/policy"
)

// disk is a temporary folder that stands for the whole disk.
type disk struct {
	t    testing.TB
	base string
	policy.Layout
}

// newDisk makes each item: "a/" is a folder, "a -> b" a link, where "/b" is a full path, and anything else a file.
func newDisk(t testing.TB, items ...string) disk {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	d := disk{t: t, base: base}
	d.Layout = policy.Layout{Home: d.path("users/me"), Data: d.path("users/me/config/deskhand"), Scratch: d.path("users/me/cache")}
	d.add("users/me/config/deskhand/tokens/")
	d.add(items...)
	return d
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (d disk) path(name string) string { return filepath.Join(d.base, name) }

func (d disk) add(items ...string) {
	d.t.Helper()
	for _, item := range items {
		name, target, isLink := strings.Cut(item, " -> ")
		must(d.t, os.MkdirAll(filepath.Dir(d.path(name)), 0o755))
		switch {
		case isLink && strings.HasPrefix(target, "/"):
			must(d.t, os.Symlink(d.path(target), d.path(name)))
		case isLink:
			must(d.t, os.Symlink(target, d.path(name)))
		case strings.HasSuffix(name, "/"):
			must(d.t, os.MkdirAll(d.path(name), 0o755))
		default:
			must(d.t, os.WriteFile(d.path(name), nil, 0o644))
		}
	}
}

// agent has files, with the approved and the read-only folders that are listed with spaces between.
func (d disk) agent(approved, readOnly string) policy.Agent {
	paths := func(names string) (all []string) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, d.path(name))
		}
		return all
	}
	return policy.Agent{Name: "bot", Capabilities: []policy.Capability{policy.Files}, Folders: paths(approved), ReadFolders: paths(readOnly)}
}

// access tells what the agent may do with a path, where a leading slash is the test's disk.
func (d disk) access(f policy.Folders, path string) string {
	if strings.HasPrefix(path, "/") {
		path = d.base + path
	}
	if _, err := f.FileToChange(path); err == nil {
		return "write"
	}
	_, err := f.File(path)
	switch {
	case err == nil:
		return "read"
	case errors.As(err, new(policy.DeniedError)):
		return "denied"
	case errors.As(err, new(policy.InvalidError)):
		return "invalid"
	}
	return err.Error()
}

func (d disk) expect(f policy.Folders, want map[string][]string) {
	d.t.Helper()
	for access, paths := range want {
		for _, path := range paths {
			if got := d.access(f, path); got != access {
				d.t.Errorf("%.80q: got %s, want %s", path, got, access)
			}
		}
	}
}

func TestPathsStayInApprovedFolders(t *testing.T) {
	d := newDisk(t, "a/b/sub/file", "a/bc/file", "out/deep/secret", "users/me/project/",
		"a/b/out -> /out", "a/b/up -> ..", "a/b/deep -> /out/deep", "a/b/nothing -> /out/new",
		"a/b/in -> /a/b/sub", "a/b/loop -> loop", "out/loop -> loop", "out/back -> /a/b")
	d.expect(d.Folders(d.agent("a/b users/me/project", "")), map[string][]string{
		"write": {".", "", "sub/file", "new/deep/file", "in/file", "/a/b/x", "../b/x", "sub/../x", "up/b/x", "/out/back/x", "~/project/x", "~x"},
		"denied": {
			"..", "/a", "/a/bc", "/a/bc/file", "../bc/file", "out", "out/deep/secret", "up/x", "nothing", "deep/../x",
			"missing/../out/x", "sub/file/../../out", "~", "~/config/deskhand/tokens", "/out/loop", "/out/missing",
		},
		"invalid": {"loop", "loop/x", "a\x00b", strings.Repeat("a/", 3000)},
	})
}

func TestFolderReachedThroughALinkIsAllowedByEitherName(t *testing.T) {
	d := newDisk(t, "real/file", "alias -> /real")
	for _, approved := range []string{"alias", "real", "alias real"} {
		d.expect(d.Folders(d.agent(approved, "")), map[string][]string{"write": {"file", "/real/file", "/alias/file"}})
	}
}

func TestNearestFolderDecidesWhatMayBeWritten(t *testing.T) {
	d := newDisk(t, "p/vendor/patches/", "docs/drafts/", "both/", "p/v -> vendor")
	d.expect(d.Folders(d.agent("p p/vendor/patches docs/drafts both", "p/vendor docs both")), map[string][]string{
		"write": {"x", "vendor/patches/x", "/docs/drafts/x"},
		"read":  {"vendor", "vendor/x", "v/x", "vendor/patches/../x", "/docs/x", "/both/x"},
	})
}

func TestNestedFolderSwappedForALinkGrantsNothing(t *testing.T) {
	d := newDisk(t, "out/secret", "docs/x", "p/kept/x", "p/a -> /out", "p/b -> /docs", "p/c -> kept", "p/d -> /out", "alias -> /p/a")
	f := d.Folders(d.agent("p p/a p/b p/c alias", "docs p/kept p/d"))
	d.expect(f, map[string][]string{"denied": {"a/secret", "d/secret", "/out/secret"}, "read": {"b/x", "c/x"}})
	if dir, err := f.Dir("", "a"); err == nil {
		t.Errorf("a command may start in %s", dir)
	}
}

func TestGitFoldersAreNotWritten(t *testing.T) {
	d := newDisk(t, "p/.git/config", "p/hooks/", "p/.git/hooks -> ../hooks", "p/g -> .git", "p/settings -> .git/config", "p/soon -> sub/.git/config",
		"p/tree/.git", "p/bare/HEAD", "p/bare/objects/", "p/bare/refs/", "p/notes/HEAD")
	d.expect(d.Folders(d.agent("p", "")), map[string][]string{
		"read": {
			".git", ".git/config", ".git/hooks/pre-commit", "g/config", "settings", "soon", "tree/.git", "bare/config", "new/.git/config",
			".GIT/config", ".Git./config", ".git /config", "GIT~1/config", ".git::$INDEX_ALLOCATION/config", ".g\u200cit/config",
		},
		"write": {".gitignore", ".github/x", "a.git", "git/x", ".git/../x", "notes/x"},
	})
	d.expect(d.Folders(d.agent("p/.git", "")), map[string][]string{"read": {"config"}})
}

func TestDir(t *testing.T) {
	d := newDisk(t, "p/sub/bin/", "p/file", "docs/", "p/out -> /docs")
	f := d.Folders(d.agent("p", "docs"))
	if dir, err := f.Dir(d.path("p/sub"), "bin"); dir != d.path("p/sub/bin") || err != nil {
		t.Errorf("bin from sub: got %q, %v", dir, err)
	}
	if _, err := f.Dir("", "missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing folder: got %v", err)
	}
	if _, err := f.Dir("", "file"); !errors.As(err, new(policy.InvalidError)) {
		t.Errorf("a file: got %v", err)
	}
	if _, err := f.Dir("", "out"); !errors.As(err, new(policy.DeniedError)) {
		t.Errorf("a read-only folder: got %v", err)
	}
	if _, err := d.Folders(d.agent("gone", "")).Dir("", ""); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "approved folder") {
		t.Errorf("an approved folder that is gone: got %v", err)
	}
}

func TestAgentWithNoFolderGetsItsOwnScratch(t *testing.T) {
	d := newDisk(t, "users/me/cache/other/")
	f := d.Folders(d.agent("", ""))
	if dir, err := f.Dir("", ""); dir != d.path("users/me/cache/bot") || err != nil {
		t.Errorf("got %q, %v", dir, err)
	}
	d.expect(f, map[string][]string{"write": {"x"}, "denied": {"../other/x"}})
}

func TestOpenRootRefusesAFolderThatWasReplaced(t *testing.T) {
	d := newDisk(t, "p/", "out/")
	place, err := d.Folders(d.agent("p", "")).File("x")
	must(t, err)
	must(t, os.Rename(d.path("p"), d.path("was")))
	d.add("p -> /out")
	if _, err := place.OpenRoot(); !errors.Is(err, policy.ErrMoved) {
		t.Errorf("got %v", err)
	}
}

func TestCheckGrant(t *testing.T) {
	d := newDisk(t, "users/me/project/", "p/file", "out/", "home -> /users/me", "p/out -> /out")
	for _, c := range []struct{ approved, readOnly, refusal string }{
		{"users/me/project", "out", ""},
		{"p/out", "", ""},
		{"p out p/out", "", ""},
		{"users/me", "", "home folder"},
		{"", "users", "home folder"},
		{"home", "", "home folder"},
		{"users/me/config", "", "data folder"},
		{"", "users/me/config/deskhand", "data folder"},
		{"home/config/deskhand/tokens", "", "data folder"},
		{"missing", "", "no folder"},
		{"p/file", "", "no folder"},
		{"p", "p/out", "through a link"},
	} {
		err := d.CheckGrant(policy.Agent{}, d.agent(c.approved, c.readOnly))
		if (err == nil) != (c.refusal == "") || (err != nil && !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%+v: got %v", c, err)
		}
	}

	withFiles := d.agent("users/me", "")
	without := withFiles
	without.Capabilities = []policy.Capability{policy.Shell}
	must(t, d.CheckGrant(policy.Agent{}, without))
	if d.CheckGrant(without, withFiles) == nil {
		t.Error("files was added to an agent that has the home folder")
	}
	must(t, d.CheckGrant(d.agent("gone p", ""), d.agent("gone", "")))
	d.expect(d.Folders(d.agent("home", "")), map[string][]string{"denied": {"project/x"}})
}

// Links are strewn over a small tree, and the system itself tells where each path leads.
func TestConfinementProperty(t *testing.T) {
	d := newDisk(t, "p/a/f", "p/ro/a/f", "p/.git/f", "pa/f", "out/a/f")
	f := d.Folders(d.agent("p", "p/ro"))
	names := rapid.SampledFrom([]string{"..", "..", ".", "p", "pa", "out", "a", "ro", ".git", "f", "l", "l", "m"})
	paths := rapid.Custom(func(t *rapid.T) string {
		from := rapid.SampledFrom([]string{"", "", d.base + "/", d.base + "/p/"}).Draw(t, "from")
		return from + strings.Join(rapid.SliceOfN(names, 1, 4).Draw(t, "names"), "/")
	})
	within := func(path, folder string) bool {
		rel, err := filepath.Rel(d.path(folder), path)
		return err == nil && filepath.IsLocal(rel)
	}
	rapid.Check(t, func(t *rapid.T) {
		for _, link := range []string{"p/l", "p/m", "p/a/l", "p/ro/l", "out/l"} {
			_ = os.Remove(d.path(link))
			must(d.t, os.Symlink(paths.Draw(t, link), d.path(link)))
		}
		for _, path := range rapid.SliceOfN(paths, 30, 30).Draw(t, "paths") {
			place, err := f.File(path)
			_, refusal := f.FileToChange(path)
			if err == nil {
				if place.Root != d.path("p") || !filepath.IsLocal(place.Rel) {
					t.Fatalf("%q is placed at %+v", path, place)
				}
				for at := place.Path(); at != place.Root; at = filepath.Dir(at) {
					if _, err := os.Readlink(at); err == nil {
						t.Fatalf("%q still goes through the link %s", path, at)
					}
				}
			}
			if refusal == nil && (err != nil || within(place.Path(), "p/ro") || within(place.Path(), "p/.git")) {
				t.Fatalf("%q may be written, at %s", path, place.Path())
			}
			if !filepath.IsAbs(path) {
				path = d.path("p") + "/" + path
			}
			if truth, missing := filepath.EvalSymlinks(path); missing == nil {
				if (err == nil) != within(truth, "p") || (err == nil && place.Path() != truth) {
					t.Fatalf("%q leads to %s, but got %+v, %v", path, truth, place.Rel, err)
				}
			}
		}
	})
}

package files_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/core/action"
	"deskhand/core/files"
	"deskhand/core/policy"
)

// project is an approved folder, with a read-only folder "vendor" in it and "../outside" beside it.
type project struct {
	t       testing.TB
	dir     string
	folders policy.Folders
}

func newProject(t testing.TB) project {
	t.Helper()
	base := t.TempDir()
	p := project{t: t, dir: filepath.Join(base, "project")}
	must(t, os.Mkdir(p.dir, 0o755))
	layout := policy.Layout{Home: filepath.Join(base, "home"), Data: filepath.Join(base, "data")}
	p.folders = layout.Folders(policy.Agent{Folders: []string{p.dir}, ReadFolders: []string{p.path("vendor")}})
	return p
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) put(name, content string) {
	p.t.Helper()
	must(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	must(p.t, os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p project) get(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(p.path(name))
	must(p.t, err)
	return string(content)
}

func (p project) holds(name, want string) {
	p.t.Helper()
	if got := p.get(name); got != want {
		p.t.Errorf("%s holds %.200q, want %.200q", name, got, want)
	}
}

// holdsOnly fails if anything else, such as a temporary file, is in the folder.
func (p project) holdsOnly(names ...string) {
	p.t.Helper()
	entries, err := os.ReadDir(p.dir)
	must(p.t, err)
	if len(entries) != len(names) {
		p.t.Errorf("the folder holds %v, want %v", entries, names)
	}
}

func run[T any](work func(context.Context) (T, error), err error) (result T, _ error) {
	if err != nil {
		return result, err
	}
	return work(context.Background())
}

func (p project) list(l files.List) (files.Listing, error) {
	return run(files.PrepareList(p.folders, l))
}
func (p project) read(r files.Read) (files.Page, error) { return run(files.PrepareRead(p.folders, r)) }
func (p project) write(w files.Write) (int, error)      { return run(files.PrepareWrite(p.folders, w)) }
func (p project) edit(e files.Edit) (int, error)        { return run(files.PrepareEdit(p.folders, e)) }

func refused(t testing.TB, err error, code action.Code, says string) {
	t.Helper()
	if err == nil || action.AsError(err).Code != code || !strings.Contains(err.Error(), says) {
		t.Errorf("got %#v, want %s that says %q", err, code, says)
	}
}

// Package imports holds the direction of the project's imports.
package imports

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"deskhand/test/rig"
)

// layers may import their own packages and those of the layers after them.
var layers = []string{"cmd", "gui", "core", "platform"}

func allowed(from, to string) bool {
	isLeaf := func(top string) bool { return top == "." || top == "assets" }
	from, _, _ = strings.Cut(from, "/")
	to, _, _ = strings.Cut(to, "/")
	switch {
	case isLeaf(from):
		return false
	case isLeaf(to):
		return true
	}
	return slices.Contains(layers, from) && slices.Index(layers, from) <= slices.Index(layers, to)
}

// The files are parsed and not built, so that those of every system are seen.
func TestImportsPointOneWay(t *testing.T) {
	tree, checked := os.DirFS(rig.Root()), 0
	err := fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (file == "test" || file != "." && strings.HasPrefix(file, ".")) {
			return fs.SkipDir
		}
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), path.Join(rig.Root(), file), nil, parser.ImportsOnly)
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if inside, ours := strings.CutPrefix(imported+"/", "deskhand/"); ours {
				if checked++; !allowed(path.Dir(file), path.Clean(inside)) {
					t.Errorf("%s imports %s", file, imported)
				}
			}
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestTheConsoleProgramHasNoGUILibrary(t *testing.T) {
	for _, system := range []string{"linux", "windows", "darwin"} {
		list := exec.Command("go", "list", "-deps", "deskhand/cmd/deskhand")
		list.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
		packages, err := list.CombinedOutput()
		if err != nil || !strings.Contains(string(packages), "deskhand/core/engine") {
			t.Fatalf("%s: %v\n%s", system, err, packages)
		}
		for name := range strings.Lines(string(packages)) {
			if strings.HasPrefix(name, "fyne.io/") || strings.HasPrefix(name, "deskhand/gui/") {
				t.Errorf("on %s it imports %s", system, name)
			}
		}
	}
}

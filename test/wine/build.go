//go:build linux

package wine

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const compiler = "x86_64-w64-mingw32-gcc"

//go:embed testdata/delete.go
var deleteSource []byte

// Build builds a program for Windows without cgo, and returns the path of name, such as "deskhand.exe".
func Build(t testing.TB, pkg, name string) string {
	t.Helper()
	exe := filepath.Join(t.TempDir(), name)
	goTool(t, "0", "build", "-o", exe, pkg)
	return exe
}

// BuildGUI is Build for a program that needs cgo and has no console.
func BuildGUI(t testing.TB, pkg, name string) string {
	t.Helper()
	exe := filepath.Join(t.TempDir(), name)
	goTool(t, "1", "build", "-ldflags=-s -w -H=windowsgui", "-o", exe, pkg)
	return exe
}

// GoTest builds a package's tests for Windows, with no build tags, and runs them in the package's folder on a fresh Windows.
// args go to the test binary, as in "-test.run=Job". It fails if a test fails, or if none passed.
func GoTest(t testing.TB, pkg string, args ...string) {
	t.Helper()
	folder, name, _ := strings.Cut(goTool(t, "0", "list", "-f", "{{.Dir}}\n{{.Name}}", pkg), "\n")
	exe := filepath.Join(t.TempDir(), name+".test.exe")
	goTool(t, "0", "test", "-c", "-vet=off", "-ldflags=-checklinkname=0", "-overlay", overlay(t, folder, name), "-o", exe, pkg)

	w := Start(t)
	cmd := w.Program(exe, append([]string{"-test.v", "-test.timeout=8m"}, args...)...)
	cmd.Dir = folder
	output, err := w.Run(cmd)
	t.Log(output)
	if err != nil {
		t.Fatalf("the tests of %s failed under Wine: %v", pkg, err)
	}
	if !strings.Contains(output, "\n--- PASS") {
		t.Fatalf("no test of %s ran under Wine", pkg)
	}
}

// overlay adds testdata/delete.go to a package's tests, for one build and without touching its folder.
func overlay(t testing.TB, folder, name string) string {
	t.Helper()
	source, path := filepath.Join(t.TempDir(), "delete.go"), filepath.Join(t.TempDir(), "overlay.json")
	mapping, _ := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(folder, "under_wine_test.go"): source}})
	for file, content := range map[string][]byte{
		source: bytes.Replace(deleteSource, []byte("package wine"), []byte("package "+name), 1),
		path:   mapping,
	} {
		if err := os.WriteFile(file, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func goTool(t testing.TB, cgo string, args ...string) string {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED="+cgo, "CC="+compiler)
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %q: %v\n%s", args, err, &complaints)
	}
	return strings.TrimSpace(string(output))
}

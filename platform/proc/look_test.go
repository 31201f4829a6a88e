package proc

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func pathEnv(dirs ...string) []string {
	return []string{"PATH=" + strings.Join(dirs, string(os.PathListSeparator))}
}

func TestLookTakesTheFirstProgramOnPath(t *testing.T) {
	folders, first, second := t.TempDir(), t.TempDir(), t.TempDir()
	for _, name := range []string{"g++", "python3.11", "7z", "工具"} {
		if err := os.Mkdir(filepath.Join(folders, name+programSuffix), 0o700); err != nil {
			t.Fatal(err)
		}
		want := writeFile(t, filepath.Join(first, name+programSuffix), "")
		writeFile(t, filepath.Join(second, name+programSuffix), "")
		if got, err := Look(name, pathEnv(folders, first, second)); got != want {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestLookNeverLeavesPath(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	bin := filepath.Join(dir, "bin")
	if err := os.Mkdir(bin, 0o700); err != nil {
		t.Fatal(err)
	}
	writeFile(t, "tool"+programSuffix, "")
	for _, name := range []string{"tool", "./tool", "../tool", `..\tool`, filepath.Join(dir, "tool"), "", ".", "..", "tool\x00"} {
		if got, err := Look(name, pathEnv(".", "", "bin/..", bin)); !errors.Is(err, ErrNotFound) {
			t.Errorf("%q: %q, %v", name, got, err)
		}
	}
}

func TestVariables(t *testing.T) {
	env := []string{"A=1", "AB=2", "Path=3", "odd", "A=4=5"}
	if Getenv(env, "A") != "4=5" || Getenv(env, "odd") != "" {
		t.Errorf("A is %q", Getenv(env, "A"))
	}
	want := []string{"AB=2", "Path=3", "odd", "A=6", "PATH=7"}
	if runtime.GOOS == "windows" {
		want = slices.Delete(want, 1, 2)
	}
	if got := Setenv(Setenv(env, "A", "6"), "PATH", "7"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRequestsSurviveTheWire(t *testing.T) {
	text := rapid.String().Filter(func(s string) bool { return !hasNUL(s) })
	rapid.Check(t, func(t *rapid.T) {
		var got request
		env := rapid.SliceOf(text).Draw(t, "env")
		for _, sameEnv := range []bool{false, true} {
			sent := request{
				path: text.Draw(t, "path"), dir: text.Draw(t, "dir"), argv: rapid.SliceOf(text).Draw(t, "argv"),
				stdin: rapid.Bool().Draw(t, "stdin"), env: env, sameEnv: sameEnv,
			}
			err := got.readNext(bufio.NewReader(bytes.NewReader(sent.encode())))
			if err != nil || got.path != sent.path || got.dir != sent.dir || got.stdin != sent.stdin ||
				!slices.Equal(got.argv, sent.argv) || !slices.Equal(got.env, env) {
				t.Fatalf("sent %+v, got %+v, %v", sent, got, err)
			}
		}
	})
}

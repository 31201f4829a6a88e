//go:build linux

// Package packaging_test tries the scripts that lay out, install and remove the app. scripts/prove tries the real thing.
package packaging_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskhand"
)

// account is a home folder, and a staged tree whose tray app is a copy of cat.
type account struct {
	t          *testing.T
	home, tree string
}

func newAccount(t *testing.T) account {
	t.Helper()
	a := account{t: t, home: filepath.Join(t.TempDir(), "a home"), tree: filepath.Join(t.TempDir(), "tree")}
	a.must("bash", "-ec", `cp "$(type -P cat)" "$1/deskhand-tray"; cp "$(type -P echo)" "$1/deskhand"; packaging/stage "$1" "$2"`, "-", t.TempDir(), a.tree)
	return a
}

func (a account) run(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(a.t.Context(), program, args...)
	cmd.Dir, cmd.Env = "..", []string{"HOME=" + a.home, "PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (a account) must(program string, args ...string) {
	a.t.Helper()
	if output, err := a.run(program, args...); err != nil {
		a.t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
}

func filesIn(folder string) (files []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	return files
}

func launcherHas(t *testing.T, share string, lines ...string) {
	t.Helper()
	launcher, err := os.ReadFile(filepath.Join(share, "applications", deskhand.App().ID+".desktop"))
	for _, line := range lines {
		if !slices.Contains(strings.Split(string(launcher), "\n"), line) {
			t.Errorf("the launcher lacks %s: %v\n%s", line, err, launcher)
		}
	}
}

func TestInstallUpgradeAndUninstall(t *testing.T) {
	a := newAccount(t)
	a.must(a.tree + "/install")
	tray, id := a.home+"/.local/bin/deskhand-tray", deskhand.App().ID
	launcherHas(t, a.home+"/.local/share", `Exec="`+tray+`"`, "Icon="+id, "StartupWMClass="+id)

	running := exec.CommandContext(t.Context(), tray)
	running.Args[0] = "cat"
	input, err := running.StdinPipe()
	if err == nil {
		err = running.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	a.must(a.tree + "/install")
	_ = input.Close()
	if err := running.Wait(); err != nil {
		t.Errorf("the program that ran during the upgrade: %v", err)
	}

	kept := []string{".config/deskhand/settings.json", ".local/bin/other"}
	for _, name := range kept {
		a.must("install", "-D", "LICENSE", filepath.Join(a.home, name))
	}
	a.must("packaging/install", "--uninstall")
	if left := filesIn(a.home); !slices.Equal(left, kept) {
		t.Errorf("left %q, want %q", left, kept)
	}
}

func TestInstallElsewhere(t *testing.T) {
	a, destdir := newAccount(t), t.TempDir()
	a.must(a.tree+"/install", "--destdir", destdir, "~/opt/")
	launcherHas(t, destdir+a.home+"/opt/share", `Exec="`+a.home+`/opt/bin/deskhand-tray"`)
	a.must("packaging/install", "--uninstall", "--destdir", destdir, a.home+"/opt")
	if left := slices.Concat(filesIn(destdir), filesIn(a.home)); len(left) > 0 {
		t.Errorf("left %q", left)
	}
}

func TestInstallRefusesWithAHint(t *testing.T) {
	a := newAccount(t)
	for argument, hint := range map[string]string{"relative": "full path", a.home + "/100%": "Choose a PREFIX", "--uninstall": "was not installed", "--help": "Usage"} {
		if output, err := a.run(a.tree+"/install", argument); err == nil || !strings.Contains(output, hint) {
			t.Errorf("%s: got %v: %s", argument, err, output)
		}
	}
	if made := filesIn(a.home); len(made) > 0 {
		t.Errorf("made %q", made)
	}
}

//go:build unix

package connect

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestLinkAndModeStay(t *testing.T) {
	for _, targetExists := range []bool{true, false} {
		user := scratchUser(t)
		c, target, mode := must(Find("claude-code")), filepath.Join(user, "dotfiles", "claude.json"), fs.FileMode(0o600)
		if targetExists {
			write(t, target, "{}")
			mode = 0o640
		}
		if err := os.Symlink("dotfiles/claude.json", c.File); err != nil {
			t.Fatal(err)
		}
		result := must(put(c))
		if must(os.Readlink(c.File)) != "dotfiles/claude.json" || must(os.Stat(target)).Mode() != mode || !c.Connected() {
			t.Errorf("the target has mode %v, and connected is %v", must(os.Stat(target)).Mode(), c.Connected())
		}
		if beside := must(os.ReadDir(filepath.Dir(target))); len(beside) != 1 {
			t.Errorf("beside the target are %v", beside)
		}
		if targetExists && must(os.Stat(result.Backup)).Mode() != 0o600 {
			t.Error("the backup is not private")
		}
	}
}

func TestWhatIsNoFileIsRefused(t *testing.T) {
	for want, create := range map[string]func(string) error{
		"not a plain file": func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"symbolic links":   func(path string) error { return os.Symlink(path, path) },
	} {
		scratchUser(t)
		c := must(Find("claude-code"))
		if err := create(c.File); err != nil {
			t.Fatal(err)
		}
		if _, err := put(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v", err)
		}
	}
}

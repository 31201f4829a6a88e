//go:build linux

package wine

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

//go:embed testdata/bcryptprimitives.c
var randomSource string

// newPrefix gives the session a Windows installation of its own: a copy of one that is made once, which takes seconds.
func (w *Windows) newPrefix() {
	w.t.Helper()
	cache, err := os.UserCacheDir()
	w.must(err)
	cache = filepath.Join(cache, "deskhand-wine")
	w.must(os.MkdirAll(cache, 0o700))

	template := filepath.Join(cache, fmt.Sprintf("%.8x", sha256.Sum256([]byte(w.Output("wine", "--version")+randomSource))))
	w.makeOnce(template)

	// Hard links need the template's file system.
	prefix, err := os.MkdirTemp(cache, "run-")
	w.must(err)
	w.Drive = filepath.Join(prefix, "drive_c")
	w.Setenv("WINEPREFIX", prefix)
	w.t.Cleanup(func() {
		w.stopServer()
		w.must(os.RemoveAll(prefix))
	})
	w.must(clone(template, prefix))
}

func (w *Windows) makeOnce(template string) {
	w.t.Helper()
	lock := flock.New(template + ".lock")
	w.must(lock.Lock())
	defer lock.Close()
	if _, err := os.Stat(template); err == nil {
		return
	}
	draft := template + ".draft"
	w.must(os.RemoveAll(draft))
	w.Setenv("WINEPREFIX", draft)
	defer w.stopServer()
	w.finish(w.Command("wine", "wineboot", "--init"))
	w.finish(w.Command("wine", "winecfg", "-v", "win10"))
	w.Output("wineserver", "--wait")

	dll := filepath.Join(draft, "drive_c/windows/system32/bcryptprimitives.dll")
	if _, err := os.Stat(dll); errors.Is(err, fs.ErrNotExist) {
		w.Output(compiler, "-shared", "-O2", "-o", dll, w.WriteFile("random.c", randomSource), "-ladvapi32")
	}
	w.must(os.Rename(draft, template))
}

// stopServer ends every process of this session's prefix, and no other. It fails when none is running.
func (w *Windows) stopServer() {
	_ = w.Command("wineserver", "--kill").Run()
	_ = w.Command("wineserver", "--wait").Run()
}

func clone(template, prefix string) error {
	return fs.WalkDir(os.DirFS(template), ".", func(name string, entry fs.DirEntry, err error) error {
		from, to := filepath.Join(template, name), filepath.Join(prefix, name)
		isLink := err == nil && entry.Type() == fs.ModeSymlink
		switch {
		case err != nil:
			return err
		case name == "wineserver":
			// Debian's Wine names its server's folder here, which each prefix must choose anew.
			return nil
		case entry.IsDir(), isLink && strings.HasPrefix(name, "drive_c/users/"):
			// Wine links Documents and the like to the home folder of whoever made the template.
			return os.MkdirAll(to, 0o755)
		case isLink, strings.HasPrefix(name, "drive_c/windows/"):
			return os.Link(from, to)
		}
		content, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		return os.WriteFile(to, content, 0o600)
	})
}

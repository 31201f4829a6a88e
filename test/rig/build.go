package rig

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gofrs/flock"
)

// Root returns the checkout's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// Each program is built once for each test process. The builds are kept, so that an unchanged one is not linked again.
var (
	console = sync.OnceValues(func() (string, error) { return build("deskhand", "./cmd/deskhand", RaceDetector) })
	tray    = sync.OnceValues(func() (string, error) { return build("deskhand-tray", "./cmd/tray", true) })
)

func build(name, pkg string, cgo bool) (string, error) {
	sum := sha256.Sum256(fmt.Append(nil, Root(), os.Getuid(), RaceDetector))
	// The temporary folder is where the tests' own folders are, so the programs can be linked into them.
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("deskhand-programs-%x", sum[:4]))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, fileName(name))
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	args := []string{"build", "-o", path}
	if RaceDetector {
		// systray 1.12 reads and writes its menu's revision number under two different locks, whatever its caller does.
		args = append(args, "-race", "-gcflags=fyne.io/systray=-race=false")
	}
	cmd := exec.Command("go", append(args, pkg)...)
	cmd.Dir = Root()
	if !cgo {
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return path, nil
}

func fileName(program string) string {
	if runtime.GOOS == "windows" {
		return program + ".exe"
	}
	return program
}

package self

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Sibling returns a lasting path of one of Deskhand's programs, which are installed side by side. It prefers
// a link by which the owner reaches it, since a package manager keeps the link and moves its target at each upgrade.
func Sibling(name string) (string, error) {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return "", fmt.Errorf("this program cannot find its own file: %w. Start it again", err)
	}
	if strings.Contains(program, "/AppTranslocation/") {
		return "", fmt.Errorf("macOS runs this copy from the temporary place %s. Move it to Applications, and start it from there", program)
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	// The console program is also shipped alone, under a name that says its system.
	if isTray := func(s string) bool { return strings.Contains(strings.ToLower(s), "-tray") }; isTray(name) != isTray(filepath.Base(program)) {
		program = filepath.Join(filepath.Dir(program), name)
	}
	target, err := os.Stat(program)
	if err != nil {
		return "", fmt.Errorf("%s is missing: %w. Put both of Deskhand's programs in one folder, or install it again", name, err)
	}
	for _, way := range []string{name, os.Args[0], filepath.Join(filepath.Dir(os.Args[0]), name)} {
		if path, err := exec.LookPath(way); err == nil {
			if found, err := os.Stat(path); err == nil && os.SameFile(found, target) {
				return filepath.Abs(path)
			}
		}
	}
	return program, nil
}

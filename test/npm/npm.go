// Package npm installs the MCP clients that package.json pins, and runs scripts with them.
package npm

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

// Install returns this package's folder, with node_modules as package-lock.json has it.
// It runs `npm ci` only when the lock file has changed, and once among test binaries that run side by side.
func Install(t testing.TB) string {
	t.Helper()
	folder := strings.TrimSpace(run(t, "", "go", "list", "-f", "{{.Dir}}", "deskhand/test/npm"))
	// The folder that npm replaces cannot hold the lock, and a file that is checked in needs no ignoring.
	lock := flock.New(filepath.Join(folder, "tsconfig.json"), flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()

	wanted, err := os.ReadFile(filepath.Join(folder, "package-lock.json"))
	if err != nil {
		t.Fatal(err)
	}
	stamp := filepath.Join(folder, "node_modules", ".installed-from.json")
	if installed, _ := os.ReadFile(stamp); !bytes.Equal(installed, wanted) {
		run(t, folder, "npm", "ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund", "--no-update-notifier")
		if err := os.WriteFile(stamp, wanted, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// Node runs a script of this package's folder, and returns its standard output. The test fails if the script does.
func Node(t testing.TB, script string, args ...string) string {
	t.Helper()
	return run(t, Install(t), "node", append([]string{script}, args...)...)
}

func run(t testing.TB, folder, program string, args ...string) string {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = folder, &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", program, args[0], err, output, &complaints)
	}
	return string(output)
}

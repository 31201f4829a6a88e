// Package rig runs the built programs for a test, in folders of its own.
package rig

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"deskhand/core/home"
	"deskhand/platform/proc"
)

// Rig is one owner's computer.
type Rig struct {
	// Home is the owner's home folder, Work an empty folder to approve, and Bin where the programs are.
	Home, Work, Bin string
	Data            home.Dir
	// Env is the whole environment of the programs.
	Env []string

	t testing.TB
}

// New returns a rig on which nothing runs yet. env is a desktop's environment; with none, there is no desktop.
func New(t testing.TB, env ...string) *Rig {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	r := &Rig{t: t, Env: slices.Clone(env), Work: filepath.Join(dir, "work"), Bin: filepath.Join(dir, "bin"), Data: home.Dir(filepath.Join(dir, "data"))}
	r.must(err)
	if len(env) == 0 {
		r.Env = []string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "SHELL=/bin/sh", "HOME=" + filepath.Join(dir, "home")}
	}
	r.Home = proc.Getenv(r.Env, "HOME")
	r.Setenv(home.Variable, string(r.Data))
	// A race in any of the programs, or in their children, fails the test.
	races := filepath.Join(dir, "race")
	r.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+races)
	t.Cleanup(func() {
		reports, _ := filepath.Glob(races + ".*")
		for _, report := range reports {
			text, _ := os.ReadFile(report)
			for race := range strings.SplitSeq(string(text), "==================\n") {
				// Through SetMust, systray replaces the icon while the panel may be reading it, and then tells it to read again.
				if strings.Contains(race, "DATA RACE") && !strings.Contains(race, "prop.(*Properties).SetMust(") {
					t.Error(race)
				}
			}
		}
	})
	for _, folder := range []string{r.Home, r.Work, r.Bin} {
		r.must(os.MkdirAll(folder, 0o755))
	}
	return r
}

// Setenv sets a variable for the programs that start from now on.
func (r *Rig) Setenv(name, value string) { r.Env = proc.Setenv(r.Env, name, value) }

// Console returns the path of deskhand.
func (r *Rig) Console() string { return r.install(console) }

// Tray returns the path of deskhand-tray, which has deskhand beside it.
func (r *Rig) Tray() string {
	r.Console()
	return r.install(tray)
}

func (r *Rig) install(built func() (string, error)) string {
	r.t.Helper()
	source, err := built()
	r.must(err)
	path := filepath.Join(r.Bin, filepath.Base(source))
	if err := os.Link(source, path); !errors.Is(err, fs.ErrExist) {
		r.must(err)
	}
	return path
}

// Command returns a command with the rig's environment, which starts in Work.
func (r *Rig) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = slices.Clone(r.Env), r.Work
	return cmd
}

// Result is what a run of the console program gave.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs the console program.
func (r *Rig) Run(args ...string) Result {
	r.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := r.Command(r.Console(), args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		r.must(err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// MustRun runs the console program, which must succeed, and returns its trimmed output.
func (r *Rig) MustRun(args ...string) string {
	r.t.Helper()
	result := r.Run(args...)
	if result.Code != 0 {
		r.t.Fatalf("deskhand %s: exit %d\n%s%s", strings.Join(args, " "), result.Code, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// JSON runs the console program with --json, and returns what it printed.
func JSON[T any](r *Rig, args ...string) T {
	r.t.Helper()
	var value T
	r.must(json.Unmarshal([]byte(r.MustRun(append(args, "--json")...)), &value))
	return value
}

// WriteFile writes an executable file at a path relative to Work, with its parents, and returns its full path.
func (r *Rig) WriteFile(name, content string) string {
	r.t.Helper()
	path := filepath.Join(r.Work, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	// A child forked by another test would keep the file open for writing, and so unable to run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	r.must(os.WriteFile(path, []byte(content), 0o755))
	return path
}

// WaitFor polls until the condition holds, and fails the test if it never does.
func WaitFor(t testing.TB, what string, condition func() bool) {
	t.Helper()
	const patience = time.Minute
	for start := time.Now(); !condition(); time.Sleep(min(time.Since(start)/8+time.Millisecond, 50*time.Millisecond)) {
		if time.Since(start) > patience {
			t.Fatalf("waited %v for %s", patience, what)
		}
	}
}

func (r *Rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

//go:build linux

package wine

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"deskhand/test/desktop"
)

// Windows is a running Wine with its own prefix and display. What Setenv sets reaches its programs, except PATH.
type Windows struct {
	*desktop.Xorg
	// Drive is the folder that programs see as C:\.
	Drive string

	t testing.TB
}

// Start starts a fresh Windows.
func Start(t testing.TB) *Windows {
	t.Helper()
	// With no window manager, Wine waits seconds for one each time that a window closes.
	w := &Windows{Xorg: desktop.X11(t, desktop.WithoutNotifications, desktop.WithoutPanel), t: t}
	w.Setenv("WINEDEBUG", "-all")
	// No offer to download Mono or Gecko, no entries in the Linux menu, and no debugger that waits after a crash.
	w.Setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=")
	w.newPrefix()
	// Wine's services would inherit the pipes of the first program, and end with the last. This one keeps them up.
	keeper := w.Command("wine", "cmd")
	input, err := keeper.StdinPipe()
	w.must(err)
	t.Cleanup(func() { _ = input.Close() })
	shell := w.StartCommand(keeper)
	w.WaitFor("Wine to start", func() bool { return strings.Contains(shell.Log(), ">") })
	return w
}

// Program returns a command that runs a Windows program, given by its Linux path or as Windows would find it.
func (w *Windows) Program(exe string, args ...string) *exec.Cmd {
	cmd := w.Command("wine", append([]string{exe}, args...)...)
	cmd.Dir = w.Drive
	return cmd
}

// Run runs a command to its end, and returns all that it printed. It does not wait for what the command leaves running.
func (w *Windows) Run(cmd *exec.Cmd) (string, error) {
	w.t.Helper()
	log, err := os.CreateTemp(w.Dir, "run-*.log")
	w.must(err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	ended := cmd.Run()
	output, err := os.ReadFile(log.Name())
	w.must(err)
	return string(output), ended
}

func (w *Windows) finish(cmd *exec.Cmd) {
	w.t.Helper()
	if output, err := w.Run(cmd); err != nil {
		w.t.Fatalf("%q: %v\n%s", cmd.Args, err, output)
	}
}

func (w *Windows) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

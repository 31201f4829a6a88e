//go:build linux

package desktop_test

import (
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"deskhand/test/desktop"
)

func TestX11ShowsWindowsAndRestartsItsParts(t *testing.T) {
	d := desktop.X11(t)
	xterm := d.Start("xterm", "-T", "a  title", "-e", "cat")
	if w := d.WaitForWindow("title"); w.Title != "a  title" || w.PID != xterm.PID {
		t.Errorf("got %+v, want the window of process %d", w, xterm.PID)
	}
	d.StopPanel()
	d.StartPanel()
	d.StopNotifications()
	d.StartNotifications()

	path := filepath.Join(t.TempDir(), "screen.png")
	d.Screenshot(path)
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if size, err := png.DecodeConfig(file); err != nil || size.Width != 1280 || size.Height != 720 {
		t.Errorf("screenshot: %+v, %v", size, err)
	}
}

func TestSessionEndsDetachedProcesses(t *testing.T) {
	var pid int
	t.Run("session", func(t *testing.T) {
		out := desktop.NewSession(t).Output("sh", "-c", "setsid sleep 300 >/dev/null 2>&1 & echo $!")
		pid, _ = strconv.Atoi(out)
	})
	if pid == 0 {
		t.Fatal("nothing started")
	}
	desktop.NewSession(t).WaitFor("the detached process to end", func() bool {
		line, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), "cmdline"))
		return len(line) == 0
	})
}

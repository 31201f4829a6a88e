package autostart

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"deskhand"
)

// isolate leads HKEY_CURRENT_USER to a scratch key, so that a developer's own start at login is left alone.
func isolate(t *testing.T) {
	t.Helper()
	t.Setenv(homeVariable, "")
	const scratch = `Software\DeskhandTest`
	key, _, err := registry.CreateKey(registry.CURRENT_USER, scratch, registry.ALL_ACCESS)
	must(t, err)
	override := windows.NewLazySystemDLL("advapi32.dll").NewProc("RegOverridePredefKey")
	if code, _, _ := override.Call(uintptr(registry.CURRENT_USER), uintptr(key)); code != 0 {
		t.Fatal(windows.Errno(code))
	}
	t.Cleanup(func() {
		_, _, _ = override.Call(uintptr(registry.CURRENT_USER), 0)
		_, _, _ = windows.NewLazySystemDLL("advapi32.dll").NewProc("RegDeleteTreeW").Call(uintptr(key), 0)
		must(t, key.Close())
		must(t, registry.DeleteKey(registry.CURRENT_USER, scratch))
	})
}

func TestRunKeyHoldsTheWholeCommand(t *testing.T) {
	isolate(t)
	command := []string{`C:\Program Files\桌 & hand\deskhand-tray.exe`, "--background", `a "b" c\`}
	must(t, Set(true, command[0], command[1:]...))
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	must(t, err)
	defer key.Close()
	line, _, err := key.GetStringValue(deskhand.App().Name)
	must(t, err)
	if got, _ := windows.DecomposeCommandLine(line); !slices.Equal(got, command) {
		t.Errorf("Windows would start %q", got)
	}
}

func TestTurnedOffInTaskManager(t *testing.T) {
	isolate(t)
	must(t, Set(true, "tray.exe"))
	key, _, err := registry.CreateKey(registry.CURRENT_USER, approvedKey, registry.SET_VALUE)
	must(t, err)
	defer key.Close()
	must(t, key.SetBinaryValue(deskhand.App().Name, []byte{3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}))
	wantEnabled(t, false)
	must(t, Set(true, "tray.exe"))
	wantEnabled(t, true)
}

func TestWhatWindowsWouldNotStartRightIsRefused(t *testing.T) {
	isolate(t)
	if err := Set(true, `C:\`+strings.Repeat("a", maxCommand)); err == nil {
		t.Error("a command that is too long was accepted")
	}
	t.Setenv(homeVariable, t.TempDir())
	if err := Set(true, "tray.exe"); err == nil || !strings.Contains(err.Error(), "setx") {
		t.Errorf("a data folder that the login lacks gave %v", err)
	}
	wantEnabled(t, false)
}

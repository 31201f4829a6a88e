//go:build unix

package autostart

import "testing"

// isolate leaves a developer's own start at login alone.
func isolate(t *testing.T) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv(homeVariable, "")
}

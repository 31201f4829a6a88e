package autostart

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheSystemReadsTheAgentAsWritten(t *testing.T) {
	isolate(t)
	t.Setenv(homeVariable, "/data/<a> & b")
	must(t, Set(true, "/Applications/Desk & hand.app/tray", "--background"))
	path, err := location()
	must(t, err)
	for key, want := range map[string]string{
		"ProgramArguments.0": "/Applications/Desk & hand.app/tray", "ProgramArguments.1": "--background",
		"EnvironmentVariables.DESKHAND_HOME": "/data/<a> & b",
	} {
		if got, err := exec.Command("plutil", "-extract", key, "raw", path).Output(); strings.TrimSpace(string(got)) != want {
			t.Errorf("%s is %q, %v", key, got, err)
		}
	}
}

package userenv

import (
	"testing"

	"go.uber.org/goleak"

	"deskhand/platform/proc"
	"deskhand/platform/self"
)

func TestMain(m *testing.M) {
	self.Dispatch(proc.Mode())
	// A keeper that was let go may take a while to exit. The tests of proc see that it does.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("deskhand/platform/proc.(*link).supervise"))
}

func TestOwnAndLoginKeepOurVariablesInOneSlice(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("SHELL", "/bin/sh")
	t.Setenv("DESKHAND_HOME", "here")
	for _, env := range []func() []string{Own(), Login()} {
		if first := env(); proc.Getenv(first, "DESKHAND_HOME") != "here" || &first[0] != &env()[0] {
			t.Errorf("DESKHAND_HOME is %q, or the slice changed", proc.Getenv(first, "DESKHAND_HOME"))
		}
	}
}

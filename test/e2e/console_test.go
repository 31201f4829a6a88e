//go:build linux

package e2e_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"deskhand/platform/proc"
	"deskhand/test/rig"
)

// Each script has the console program on its PATH, and an engine of its own with no agents.
func TestConsole(t *testing.T) {
	t.Parallel()
	scripts, err := filepath.Glob("testdata/console/*.txtar")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("there are no scripts: %v", err)
	}
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Setenv("PATH", r.Bin+":"+proc.Getenv(r.Env, "PATH"))
			r.Serve()
			testscript.Run(t, testscript.Params{Files: []string{script}, Setup: func(env *testscript.Env) error {
				env.Vars = append(env.Vars, r.Env...)
				return nil
			}})
		})
	}
}

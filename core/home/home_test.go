package home_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"deskhand/core/home"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFind(t *testing.T) {
	config, err := os.UserConfigDir()
	must(t, err)
	here, err := os.Getwd()
	must(t, err)
	for value, want := range map[string]string{"": filepath.Join(config, "deskhand"), "a/../data/": filepath.Join(here, "data")} {
		t.Setenv(home.Variable, value)
		if dir, err := home.Find(); string(dir) != want {
			t.Errorf("%q gives %q, %v", value, dir, err)
		}
	}
}

func TestNoNameLeadsToATokenThatIsNotAnAgents(t *testing.T) {
	dir := home.Dir(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`(\.\.|/|\\|owner|a| ){0,6}`).Draw(t, "name")
		if path := dir.AgentToken(name); filepath.Dir(path) != dir.Tokens() || path == dir.OwnerToken() {
			t.Fatalf("got %s", path)
		}
	})
}

func TestDataFoldersDoNotShareScratchFolders(t *testing.T) {
	one, err := home.Dir(t.TempDir()).Layout()
	must(t, err)
	if two, err := home.Dir(t.TempDir()).Layout(); err != nil || one.Scratch == two.Scratch {
		t.Errorf("got %+v and %+v, %v", one, two, err)
	}
}

func TestEndpointIsTrustedOnlyWhileItsEngineSaysSo(t *testing.T) {
	dir := home.Dir(filepath.Join(t.TempDir(), "new", "data"))
	notRunning := func(when string) {
		t.Helper()
		if endpoint, err := dir.Endpoint(); !errors.Is(err, home.ErrNotRunning) {
			t.Errorf("%s: got %+v, %v", when, endpoint, err)
		}
	}
	notRunning("with no folder")
	for range 2 {
		claim, err := dir.Claim()
		must(t, err)
		must(t, os.WriteFile(dir.File("endpoint.json"), []byte(`{"url":"http://127.0.0.1:1","pid":1}`), 0o600))
		notRunning("with the file of an earlier engine")
		must(t, claim.Publish("http://127.0.0.1:2"))
		if endpoint, err := dir.Endpoint(); endpoint != (home.Endpoint{URL: "http://127.0.0.1:2", PID: os.Getpid()}) {
			t.Errorf("got %+v, %v", endpoint, err)
		}
		claim.Withdraw()
		notRunning("while it quits")
		if _, err := dir.Claim(); !errors.Is(err, home.ErrInUse) {
			t.Errorf("a second claim: %v", err)
		}
		claim.Release()
	}
}

//go:build linux

package desktop

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience is how long a condition may take on a busy machine.
const patience = 60 * time.Second

// Session is what every desktop has: private folders, an environment, a session bus and processes.
type Session struct {
	// Dir holds all the session's files, and Home is its home folder.
	Dir, Home string

	t testing.TB

	mu        sync.Mutex
	env       []string
	processes []*Process
}

// NewSession starts a session that has a bus and no display.
func NewSession(t testing.TB) *Session {
	t.Helper()
	// The names that t.TempDir gives are too long for a socket's path.
	dir, err := os.MkdirTemp("", "desktop")
	if err != nil {
		t.Fatal(err)
	}
	s := &Session{Dir: dir, Home: filepath.Join(dir, "home"), t: t}
	t.Cleanup(s.end)
	s.env = []string{
		s.marker(),
		"PATH=" + os.Getenv("PATH"),
		"LANG=C.UTF-8",
		"SHELL=/bin/sh",
		"XDG_DATA_DIRS=/usr/local/share:/usr/share",
		"NO_AT_BRIDGE=1",
		"GIO_USE_VFS=local",
		"GSETTINGS_BACKEND=keyfile",
	}
	for name, folder := range map[string]string{
		"HOME":            "home",
		"XDG_CONFIG_HOME": "home/.config",
		"XDG_CACHE_HOME":  "home/.cache",
		"XDG_DATA_HOME":   "home/.local/share",
		"XDG_STATE_HOME":  "home/.local/state",
		"XDG_RUNTIME_DIR": "run",
	} {
		s.Setenv(name, filepath.Join(dir, folder))
		s.must(os.MkdirAll(s.Getenv(name), 0o700))
	}
	s.startBus()
	return s
}

// Env returns the whole environment of a program on this desktop.
func (s *Session) Env() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.env)
}

// Getenv returns one variable of Env.
func (s *Session) Getenv(name string) string {
	for _, variable := range s.Env() {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Setenv sets a variable for the programs that start from now on. An empty value removes it.
func (s *Session) Setenv(name, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.env = slices.DeleteFunc(s.env, func(variable string) bool { return strings.HasPrefix(variable, name+"=") })
	if value != "" {
		s.env = append(s.env, name+"="+value)
	}
}

// WriteFile writes an executable file at a path relative to Home, with its parents, and returns its full path.
func (s *Session) WriteFile(name, content string) string {
	s.t.Helper()
	path := filepath.Join(s.Home, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), 0o755))
	return path
}

// Entry is an app to install.
type Entry struct {
	ID, Name, Exec string
	// Extra holds further lines, such as "NoDisplay=true".
	Extra []string
}

// Install writes a Desktop Entry file in the user's folder, and returns its path.
func (s *Session) Install(e Entry) string {
	s.t.Helper()
	return s.WriteFile(".local/share/applications/"+e.ID+".desktop",
		fmt.Sprintf("[Desktop Entry]\nType=Application\nName=%s\nExec=%s\n%s\n", e.Name, e.Exec, strings.Join(e.Extra, "\n")))
}

// WaitFor polls until the condition holds, and fails the test if it never does.
func (s *Session) WaitFor(what string, condition func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited %v for %s", patience, what)
		}
	}
}

func (s *Session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Session) end() {
	s.endProcesses()
	if err := os.RemoveAll(s.Dir); err != nil {
		s.t.Log(err)
	}
}

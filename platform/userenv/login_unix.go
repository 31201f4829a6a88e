//go:build unix

package userenv

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kballard/go-shellquote"

	"deskhand/platform/proc"
)

const (
	// patience is how long after the start a caller may be kept waiting.
	patience = 3 * time.Second
	// hung is how long one shell may take. At login the disk is busy, and version managers are slow.
	hung = 15 * time.Second
	// mostOutput bounds what is kept of a shell that prints without end.
	mostOutput = 8 << 20
)

func login() func() []string { return ask(os.Environ(), patience, hung) }

func ask(own []string, patience, hung time.Duration) func() []string {
	env, done, until := own, make(chan struct{}), time.Now().Add(patience)
	go func() {
		defer close(done)
		runner := proc.NewRunner()
		defer runner.Close()
		// An interactive start-up file may wait for a terminal, or become tmux. The login files are still worth having.
		for _, interactive := range []bool{true, false} {
			if answer, ok := askOnce(runner, own, interactive, hung); ok {
				env = merge(own, answer)
				return
			}
		}
	}()
	return func() []string {
		select {
		case <-done:
			return env
		default:
		}
		select {
		case <-done:
			return env
		case <-time.After(time.Until(until)):
			return own
		}
	}
}

func askOnce(runner *proc.Runner, own []string, interactive bool, hung time.Duration) ([]string, bool) {
	mark := rand.Text()
	var out transcript
	spec := shellSpec(own, mark, interactive)
	spec.Stdout = &out
	shell, err := runner.Start(spec)
	if err != nil {
		return nil, false
	}
	// What a shell that answers leaves running, such as ssh-agent, is meant to stay.
	limit := time.AfterFunc(hung, func() { shell.Stop() })
	shell.Wait()
	limit.Stop()
	return parse(out.take(), mark)
}

// shellSpec describes a shell that prints its environment between two marks.
func shellSpec(own []string, mark string, interactive bool) proc.Spec {
	shell, home := cmp.Or(proc.Getenv(own, "SHELL"), "/bin/sh"), proc.Getenv(own, "HOME")
	if found, err := proc.Look(shell, own); err == nil {
		shell = found
	}
	// This one line means the same to sh, csh, fish and nu, and no hook of theirs can print between the marks.
	script := "exec /bin/sh -c 'printf " + mark + "; /usr/bin/env -0 && printf " + mark + "'"
	name, args := filepath.Base(shell), []string{"-l"}
	switch {
	case strings.HasSuffix(name, "csh"): // It takes -l only as its sole argument.
		name, args = "-"+name, nil
	case name == "bash" && interactive && runtime.GOOS != "darwin" && !loginReadsBashrc(home):
		// A terminal here starts a bash that reads .bashrc, inside a session that has read the login files.
		script = "exec " + shellquote.Join(shell, "-i", "-c", script)
	}
	if interactive {
		args = append(args, "-i")
	}
	spec := proc.Spec{Path: shell, Name: name, Args: append(args, "-c", script), Dir: "/"}
	if info, err := os.Stat(home); err == nil && info.IsDir() {
		spec.Dir = home
	}
	spec.Env = proc.Setenv(slices.Clone(own), "DESKHAND_READING_ENV", "1") // Lets a start-up file skip its slow parts.
	return spec
}

func loginReadsBashrc(home string) bool {
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		if text, err := os.ReadFile(filepath.Join(home, name)); err == nil {
			return strings.Contains(string(text), ".bashrc")
		}
	}
	return false
}

// A transcript collects a shell's output until it is taken. Leftovers may go on writing after that.
type transcript struct {
	mu    sync.Mutex
	text  []byte
	taken bool
}

func (t *transcript) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.taken && len(t.text) < mostOutput {
		t.text = append(t.text, b...)
	}
	return len(b), nil
}

func (t *transcript) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.text)
	t.text, t.taken = nil, true
	return text
}

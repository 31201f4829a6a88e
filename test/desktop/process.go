//go:build linux

package desktop

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Process is a program that runs in the background of a session.
type Process struct {
	PID int

	cmd  *exec.Cmd
	log  string
	done chan struct{}
}

// Command returns a command that has the session's environment and starts in its home folder.
func (s *Session) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir = s.Env(), s.Home
	// A test that panics or times out runs no cleanup.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

// Output runs a program to its end and returns what it printed, trimmed. It fails the test if the program fails.
func (s *Session) Output(name string, args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := s.Command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s", name, args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Start runs a program in the background until the test ends.
func (s *Session) Start(name string, args ...string) *Process {
	s.t.Helper()
	return s.StartCommand(s.Command(name, args...))
}

// StartCommand is Start for a command from Command that the caller has adjusted.
func (s *Session) StartCommand(cmd *exec.Cmd) *Process {
	s.t.Helper()
	log, err := os.CreateTemp(s.Dir, filepath.Base(cmd.Path)+"-*.log")
	s.must(err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	s.must(cmd.Start())
	p := &Process{PID: cmd.Process.Pid, cmd: cmd, log: log.Name(), done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Most end by our signal.
		close(p.done)
	}()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.processes = append(s.processes, p)
	return p
}

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Log returns what the process has printed so far.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// Stop ends the process, politely first, and waits for that.
func (p *Process) Stop() {
	p.Signal(syscall.SIGTERM)
	p.Signal(syscall.SIGCONT)
	select {
	case <-p.done:
	case <-time.After(2 * time.Second):
		p.Signal(syscall.SIGKILL)
		<-p.done
	}
}

// marker is a variable that only this session's processes inherit.
func (s *Session) marker() string { return "TEST_DESKTOP=" + s.Dir }

func (s *Session) endProcesses() {
	for _, p := range slices.Backward(s.processes) {
		if log := p.Log(); s.t.Failed() && log != "" {
			s.t.Logf("%s printed:\n%s", p.cmd.Args[0], log[max(0, len(log)-1500):])
		}
		p.Stop()
	}
	// Detached apps and services that the bus started are no children of ours, but they carry the marker.
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if env, _ := os.ReadFile(file); slices.Contains(strings.Split(string(env), "\x00"), s.marker()) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

package api

import (
	"fmt"
	"strings"
	"time"
)

// JobState is how a command stands.
type JobState string

// The states of a command.
const (
	JobRunning JobState = "running"
	JobExited  JobState = "exited"
	JobTimeout JobState = "timeout"
	JobStopped JobState = "stopped"
)

// Job is a command that runs or ran, whether shell.run or shell.start began it.
// ListJobs returns the running ones, those with leftovers, and the recently finished ones of shell.start, newest first.
type Job struct {
	ID    string `json:"id"`
	JobID string `json:"jobId"`
	Agent string `json:"agent"`
	// Background says that shell.start began it.
	Background bool     `json:"background"`
	Command    string   `json:"command"`
	Args       []string `json:"args"`
	Cwd        string   `json:"cwd"`
	PID        int      `json:"pid"`
	State      JobState `json:"state"`
	ExitCode   *int     `json:"exitCode,omitzero"`
	Signal     string   `json:"signal,omitzero"`
	// LeftRunning counts Leftovers: what the command started that is still running after its end.
	LeftRunning int       `json:"leftRunning"`
	Leftovers   []Process `json:"leftovers,omitempty"`
	StartedAt   time.Time `json:"startedAt"`
	DurationMs  int64     `json:"durationMs"`
}

// Process is one process of a command.
type Process struct {
	PID  int    `json:"pid"`
	Name string `json:"name"`
}

// Output is the end of what a command wrote.
type Output struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

// Stopped tells what a stop did.
type Stopped struct {
	// Count is how many commands had something to end.
	Count int `json:"count"`
	// Survivors could not be ended, and must be shown.
	Survivors []Process `json:"survivors,omitempty"`
}

// Warning names the survivors, if there are any.
func (s Stopped) Warning() string {
	if len(s.Survivors) == 0 {
		return ""
	}
	return "These could not be ended, and may have more rights than their owner: " + NameProcesses(s.Survivors) + "."
}

// NameProcesses lists processes for a message.
func NameProcesses(processes []Process) string {
	names := make([]string, len(processes))
	for i, p := range processes {
		names[i] = fmt.Sprintf("%s (pid %d)", p.Name, p.PID)
	}
	return strings.Join(names, ", ")
}

// Package proc runs commands so that none of their descendants gets away.
//
// Each command is the child of a keeper: this program again, in a child mode. A keeper runs one command at a
// time, knows its whole tree, and ends that tree when it is told to or when the engine dies. It is used again
// if the command left nothing running. Output goes from the command straight to the engine.
//
// Files named keeper* are the child's side. The engine's side is Runner, Process, and the link between the two.
package proc

import (
	"errors"
	"io"
	"time"

	"deskhand/platform/self"
)

const (
	modeName = "keeper"

	// politeTime is how long a tree has to end by itself, and forceTime how long force is then tried.
	politeTime = time.Second
	forceTime  = 2 * time.Second
)

var (
	// ErrNotFound says that no folder on PATH holds the program.
	ErrNotFound = errors.New("no such program on PATH")
	// ErrNotProgram says that the name is built into cmd.exe.
	ErrNotProgram = errors.New("built into cmd.exe, not a program")
	// ErrArguments says that the arguments or the environment cannot reach the program unchanged.
	ErrArguments = errors.New("the arguments cannot be passed")

	errClosed   = errors.New("no command can start, because Deskhand is quitting")
	errLost     = errors.New("the process that watched over the command was killed or stopped, so its outcome is unknown. Check what it did before you run it again")
	errSurvived = errors.New("the command could not be ended; it may be running with more rights than its owner has")
)

// Mode is the keeper. A program that uses a Runner must dispatch it.
func Mode() self.Mode { return self.Mode{Name: modeName, Main: keep} }

// Spec describes a command.
type Spec struct {
	// Path is the program's file, as Look gave it.
	Path string
	// Name is what the program sees as its own name. It defaults to Path, and on Windows is always that.
	Name string
	Args []string
	// Dir defaults to this process's working folder.
	Dir string
	// Env is the whole environment.
	Env []string
	// Stdin asks for a pipe. Without it the input is empty.
	Stdin bool
	// Stdout and Stderr must never block or fail. Each is called from one goroutine at a time. Nil discards.
	Stdout, Stderr io.Writer
	// Linger is how long Start may wait for the command to end. One that does is never handed to another goroutine.
	Linger time.Duration
}

// Exit is how a command ended.
type Exit struct {
	// Code is -1 when Signal or Err is set.
	Code int
	// Signal names the signal that ended the command, such as "SIGKILL".
	Signal string
	// Left counts the descendants that were still running.
	Left int
	// Err says that containment was lost, and that the outcome is unknown.
	Err error
}

// Member is a live process of a command's tree.
type Member struct {
	PID  int
	Name string
}

// repeat calls done, at slowly growing intervals, until it returns true or limit has passed.
func repeat(limit time.Duration, done func() bool) {
	for start := time.Now(); !done(); {
		spent := time.Since(start)
		if spent >= limit {
			return
		}
		time.Sleep(min(spent/16+time.Millisecond, limit-spent))
	}
}

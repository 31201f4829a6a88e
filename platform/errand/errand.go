// Package errand does one short job in a detached child of this program, so that a library that hangs, panics
// or changes its process cannot harm the engine. The request travels on standard input, where no other user sees it.
package errand

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"deskhand/platform"
	"deskhand/platform/self"
	"deskhand/platform/slack"
)

// ErrLate says that the child gave no answer within the errand's limit, and was ended.
var ErrLate = errors.New("no answer in time")

// Errand is a job that takes a request of type R, which must survive a trip through JSON.
type Errand[R any] struct {
	// Name is that of the child mode.
	Name  string
	Limit time.Duration
	// Do runs in the child, which ends when it returns.
	Do func(R) (string, error)
}

type answer struct {
	Result      string
	Failure     string
	Unavailable *platform.UnavailableError
}

// Mode is the child's side.
func (e Errand[R]) Mode() self.Mode {
	return self.Mode{Name: e.Name, Main: func([]string) int {
		// The parent keeps the limit. This is for a child whose parent has died.
		time.AfterFunc(2*e.Limit, func() { os.Exit(1) })
		var request R
		if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
			return 2
		}
		var a answer
		var err error
		if a.Result, err = e.Do(request); err != nil && !errors.As(err, &a.Unavailable) {
			a.Failure = err.Error()
		}
		if err := json.NewEncoder(os.Stdout).Encode(a); err != nil {
			return 1
		}
		return 0
	}}
}

// Run has a child with the environment env do the errand, and returns what Do returned there.
func (e Errand[R]) Run(ctx context.Context, env []string, request R) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	input, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeout(ctx, e.Limit)
	defer cancel()

	var output bytes.Buffer
	cmd := self.Command(e.Name)
	cmd.Env, cmd.Stdin, cmd.Stdout = env, bytes.NewReader(input), &output
	// What the child starts must not keep our folder in use, nor us waiting on a pipe that it inherited.
	cmd.Dir, cmd.WaitDelay = os.TempDir(), 200*time.Millisecond
	if home, err := os.UserHomeDir(); err == nil && isFolder(home) {
		cmd.Dir = home
	}
	if err := slack.Start(cmd); err != nil {
		return "", fmt.Errorf("could not start the %s process: %w", e.Name, err)
	}
	defer context.AfterFunc(limited, func() { _ = cmd.Process.Kill() })()
	ended := cmd.Wait()

	var a answer
	switch err := json.Unmarshal(output.Bytes(), &a); {
	case err != nil && ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil && limited.Err() != nil:
		return "", ErrLate
	case err != nil:
		return "", fmt.Errorf("the %s process ended without an answer: %w", e.Name, cmp.Or(ended, err))
	case a.Unavailable != nil:
		return "", a.Unavailable
	case a.Failure != "":
		return "", errors.New(a.Failure)
	}
	return a.Result, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

package jobs

import (
	"context"
	"errors"
	"io"

	"deskhand/core/action"
	"deskhand/core/api"
)

// CheckInput refuses a command that is known to take no more input.
func (j *Job) CheckInput() error {
	if j.input == nil || j.End().State != api.JobRunning {
		return j.errNoInput()
	}
	return nil
}

func (j *Job) errNoInput() error {
	return action.Errorf(action.Conflict, "job %s takes no more input: it has ended, its input was closed, or it was started with stdin. See its state with shell.read.", j.id)
}

// Write sends text to the standard input of a command that passed CheckInput, and then closes that if asked.
func (j *Job) Write(ctx context.Context, input string, thenClose bool) error {
	select {
	case j.input <- struct{}{}:
	case <-ctx.Done():
		return notReading(ctx, "None of this text was sent")
	}
	done := make(chan error, 1)
	go func() {
		done <- j.send(input, thenClose)
		<-j.input
	}()
	select {
	case err := <-done:
		if err != nil {
			return j.errNoInput()
		}
		return nil
	case <-ctx.Done():
		return notReading(ctx, "The rest of this text will arrive when it reads on, so do not send it again")
	}
}

func notReading(ctx context.Context, fate string) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return action.Errorf(action.Timeout, "the job is not reading its input. %s.", fate)
	}
	return ctx.Err()
}

func (j *Job) send(input string, thenClose bool) error {
	_, err := io.WriteString(j.process.Stdin(), input)
	if thenClose {
		_ = j.process.Stdin().Close() // It can only be closed already.
	}
	return err
}

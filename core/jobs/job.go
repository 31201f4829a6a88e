package jobs

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/events"
	"deskhand/core/policy"
	"deskhand/core/text"
	"deskhand/platform/proc"
)

// Spec is a command to start for an agent.
type Spec struct {
	Agent  string
	Launch *policy.Launch
	// Env is the child's whole environment.
	Env      []string
	Encoding text.Encoding
}

// Job is one command, from its start until nothing of it runs and its output has been let go.
type Job struct {
	id        string
	agent     string
	launch    policy.Launch
	encoding  text.Encoding
	startedAt time.Time
	table     *Table
	process   *proc.Process
	// endTree is the one attempt that all who end a running command share, so that survivors are waited for once.
	endTree func() []proc.Member
	// input is a turn to write to the standard input. It is nil where the command takes no more.
	input   chan struct{}
	settled chan struct{}

	// The store's lock guards these.
	stdout, stderr buffer
	news           chan struct{}

	mu sync.Mutex
	// cause is why the command is being ended, if it is.
	cause error
	end   End
}

// End is how a command ended.
type End struct {
	State    api.JobState
	ExitCode *int
	Signal   string
	// Cause says why a command that did not exit by itself was ended.
	Cause     error
	Duration  time.Duration
	Left      int
	Survivors []api.Process
}

// Result is a command's end, with the start and the end of its output.
type Result struct {
	End
	Stdout, Stderr Summary
}

// ID names the job.
func (j *Job) ID() string { return j.id }

// Wait sees the command through to its end, and ends it and its descendants if ctx ends first.
// Whoever starts a job calls it exactly once.
func (j *Job) Wait(ctx context.Context) Result {
	stopWatching := context.AfterFunc(ctx, func() { j.halt(context.Cause(ctx)) })
	exit := j.process.Wait()
	stopWatching()

	j.mu.Lock()
	end := End{State: api.JobExited, Cause: cmp.Or(j.cause, context.Cause(ctx)), Duration: time.Since(j.startedAt)}
	j.mu.Unlock()
	if end.Cause == nil && exit.Err != nil {
		end.Cause = failure(exit.Err)
	}
	switch {
	case end.Cause != nil:
		end.State, end.Survivors = api.JobStopped, processes(j.endTree())
		if errors.Is(end.Cause, context.DeadlineExceeded) {
			end.State = api.JobTimeout
		}
	case exit.Signal != "":
		end.Signal, end.Left = exit.Signal, exit.Left
	default:
		end.ExitCode, end.Left = &exit.Code, exit.Left
	}
	result := Result{End: end, Stdout: j.stdout.summary(j.encoding), Stderr: j.stderr.summary(j.encoding)}
	j.settle(end)
	return result
}

// failure gives a code to an error of proc, whose words already say what happened and what to do.
func failure(err error) error {
	if errors.Is(err, proc.ErrArguments) {
		return action.Errorf(action.InvalidArguments, "%v.", err)
	}
	return action.Errorf(action.Failed, "%v.", err)
}

func (j *Job) settle(end End) {
	j.table.settle(j, end)
	close(j.settled)

	j.table.store.mu.Lock()
	defer j.table.store.mu.Unlock()
	j.stdout.finished, j.stderr.finished = true, true
	j.announce()
}

// announce wakes the readers. The store is locked.
func (j *Job) announce() {
	if j.news != nil {
		close(j.news)
		j.news = nil
	}
	j.table.feed.Changed(events.Jobs)
}

func (j *Job) halt(cause error) []proc.Member {
	j.mu.Lock()
	j.cause = cmp.Or(j.cause, cause)
	running := j.end.State == api.JobRunning
	j.mu.Unlock()
	if running {
		return j.endTree()
	}
	return j.process.Stop()
}

// Stop ends the command, or what it left running, and returns what could not be ended.
func (j *Job) Stop(cause error) []api.Process {
	survivors := j.halt(cause)
	<-j.settled
	if len(survivors) == 0 {
		j.table.finish(j)
	}
	return processes(survivors)
}

// End tells how the command ended. Its state is running until then.
func (j *Job) End() End {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.end
}

func (j *Job) gone() bool {
	select {
	case <-j.process.Gone():
		return true
	default:
		return false
	}
}

func (j *Job) describe() api.Job {
	end := j.End()
	job := api.Job{
		ID: j.id, JobID: j.id, Agent: j.agent, Background: j.launch.Job, Command: j.launch.Command, Args: j.launch.Args, Cwd: j.launch.Cwd,
		PID: j.process.PID(), State: end.State, ExitCode: end.ExitCode, Signal: end.Signal, StartedAt: j.startedAt, DurationMs: end.Duration.Milliseconds(),
	}
	if end.State == api.JobRunning {
		job.DurationMs = time.Since(j.startedAt).Milliseconds()
	} else if !j.gone() {
		job.Leftovers = processes(j.process.Members())
		job.LeftRunning = len(job.Leftovers)
	}
	return job
}

func processes(members []proc.Member) []api.Process {
	var list []api.Process
	for _, m := range members {
		list = append(list, api.Process{PID: m.PID, Name: m.Name})
	}
	return list
}

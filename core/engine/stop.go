package engine

import (
	"slices"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/jobs"
	"deskhand/core/policy"
)

func endedBecause(reason string) error {
	return action.Errorf(action.Cancelled, "it was ended because %s. Ask the owner before you repeat it.", reason)
}

// revoke ends the agent's calls that need a lost capability, and if that is shell, its jobs and leftovers.
func (e *Engine) revoke(agent, reason string, lost func(policy.Capability) bool) api.Stopped {
	cause := endedBecause(reason)
	cancelled := e.cancel(cause, func(f *flight) bool {
		return (agent == jobs.Anyone || f.caller.agent == agent) && f.action != nil && lost(f.action.Needs)
	})
	if !lost(policy.Shell) {
		awaitLanding(cancelled)
		return api.Stopped{}
	}
	stopped := e.parts.Jobs.StopAll(agent, cause)
	awaitLanding(cancelled)
	if len(cancelled) > 0 {
		// One of them may have been starting a job just then.
		stopped.Survivors = e.parts.Jobs.StopAll(agent, cause).Survivors
	}
	return stopped
}

const ownerStopped = "the owner stopped it"

// StopAll ends every call, job and leftover.
func (e *Engine) StopAll() api.Stopped {
	// A command whose call is cancelled may end before the table can count it.
	live := slices.DeleteFunc(e.parts.Jobs.List(jobs.Anyone), func(j api.Job) bool { return j.State != api.JobRunning && j.LeftRunning == 0 })
	stopped := e.revoke(jobs.Anyone, ownerStopped, everything)
	stopped.Count = max(stopped.Count, len(live))
	return stopped
}

// StopJob ends one command, or what it left running.
func (e *Engine) StopJob(ref api.Ref) (api.Stopped, error) {
	return e.parts.Jobs.Stop(ref.ID, endedBecause(ownerStopped))
}

// Close ends every call and job, and returns the leftovers, which it leaves running.
func (e *Engine) Close() []api.Job {
	e.mu.Lock()
	e.closed = true
	e.mu.Unlock()
	cause := endedBecause("Deskhand quit")
	cancelled := e.cancel(cause, func(*flight) bool { return true })
	e.parts.Jobs.StopRunning(cause)
	awaitLanding(cancelled)
	e.parts.Jobs.StopRunning(cause)

	idle := make(chan struct{})
	go func() {
		e.work.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(patience):
	}
	return e.parts.Jobs.Close()
}

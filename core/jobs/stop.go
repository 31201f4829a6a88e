package jobs

import (
	"slices"
	"sync"

	"deskhand/core/api"
)

// Stop ends one command, or what it left running.
func (t *Table) Stop(id string, cause error) (api.Stopped, error) {
	if _, err := t.Find(Anyone, id); err != nil {
		return api.Stopped{}, err
	}
	return t.stop(cause, func(j *Job) bool { return j.id == id }), nil
}

// StopAll ends the agent's commands, jobs and leftovers.
func (t *Table) StopAll(agent string, cause error) api.Stopped {
	return t.stop(cause, func(j *Job) bool { return j.belongsTo(agent) })
}

// StopRunning ends every command and job, but not what finished ones left running.
func (t *Table) StopRunning(cause error) {
	t.stop(cause, func(j *Job) bool { return j.End().State == api.JobRunning })
}

// Close lets no more commands start, and returns the leftovers, which it leaves alone.
func (t *Table) Close() []api.Job {
	left := slices.DeleteFunc(t.List(Anyone), func(j api.Job) bool { return j.LeftRunning == 0 })
	t.runner.Close()
	return left
}

func (t *Table) stop(cause error, wanted func(*Job) bool) api.Stopped {
	live := t.pick(func(j *Job, live bool) bool { return live && wanted(j) })
	survivors := make([][]api.Process, len(live))
	var all sync.WaitGroup
	for i, j := range live {
		all.Go(func() { survivors[i] = j.Stop(cause) })
	}
	all.Wait()
	return api.Stopped{Count: len(live), Survivors: slices.Concat(survivors...)}
}

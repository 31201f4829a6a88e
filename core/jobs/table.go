// Package jobs keeps track of the commands that agents start, and of their output.
package jobs

import (
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/events"
	"deskhand/platform/proc"
)

// The most that one agent may have running at once, by shell.run and by shell.start.
const (
	MaxCommands = 64
	MaxJobs     = 16
)

// keptFinished is how many finished commands, and how many finished jobs, each agent can still read.
const keptFinished = 64

// linger is how long a command that takes no input may run before it is listed, and can be ended.
const linger = 5 * time.Millisecond

// Table holds every command that runs, has left something running, or finished lately.
type Table struct {
	runner *proc.Runner
	feed   *events.Feed
	store  store
	// prefix keeps an id from before a restart from naming another job after it.
	prefix string

	mu     sync.Mutex
	serial int
	jobs   map[string]*Job
	// live holds the jobs that have a process.
	live  map[*Job]struct{}
	books map[bookKey]*book
}

// book counts one agent's commands of one kind.
type book struct {
	running  int
	finished []*Job
}

type bookKey struct {
	agent      string
	background bool
}

// NewTable returns an empty table that starts commands with runner.
func NewTable(runner *proc.Runner, feed *events.Feed) *Table {
	return &Table{
		runner: runner, feed: feed, store: store{limit: KeptBytes}, prefix: strings.ToLower(rand.Text()[:4]) + "-",
		jobs: map[string]*Job{}, live: map[*Job]struct{}{}, books: map[bookKey]*book{},
	}
}

func (t *Table) book(agent string, background bool) *book {
	key := bookKey{agent, background}
	if t.books[key] == nil {
		t.books[key] = &book{}
	}
	return t.books[key]
}

// CheckRoom refuses when the agent may not start one more command of that kind.
func (t *Table) CheckRoom(agent string, background bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.book(agent, background).checkRoom(background)
}

func (b *book) checkRoom(background bool) error {
	switch {
	case background && b.running >= MaxJobs:
		return action.Errorf(action.RateLimited, "this agent has %d jobs running, which is the limit. End one with shell.stop, or wait for one.", MaxJobs)
	case !background && b.running >= MaxCommands:
		return action.Errorf(action.RateLimited, "this agent has %d commands running, which is the limit. Wait for one to finish.", MaxCommands)
	}
	return nil
}

// Start starts the command. The caller must then Wait for it.
func (t *Table) Start(spec Spec) (*Job, error) {
	launch := spec.Launch
	j := &Job{
		agent: spec.Agent, launch: *launch, encoding: spec.Encoding, startedAt: time.Now(), table: t,
		settled: make(chan struct{}), end: End{State: api.JobRunning},
	}
	j.launch.Stdin, j.launch.Env = "", nil // They may be large or secret, and the job outlasts their use.
	j.stdout = buffer{store: &t.store, wrote: j.announce}
	j.stderr = j.stdout

	t.mu.Lock()
	book := t.book(j.agent, launch.Job)
	err := book.checkRoom(launch.Job)
	if err == nil {
		book.running++
	}
	t.mu.Unlock()
	if err != nil {
		return nil, err
	}

	command := proc.Spec{
		Path: launch.Program, Name: launch.Command, Args: launch.Args, Dir: launch.Cwd, Env: spec.Env,
		Stdin: launch.Job || launch.Stdin != "", Stdout: &j.stdout, Stderr: &j.stderr,
	}
	if !command.Stdin {
		command.Linger = linger
	}
	j.process, err = t.runner.Start(command)

	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		book.running--
		return nil, failure(err)
	}
	j.endTree = sync.OnceValue(j.process.Stop)
	if launch.Stdin != "" {
		go j.send(launch.Stdin, true) //nolint:errcheck // A command is free not to read its input.
	} else if launch.Job {
		j.input = make(chan struct{}, 1)
	}
	t.serial++
	j.id = t.prefix + strconv.Itoa(t.serial)
	t.jobs[j.id], t.live[j] = j, struct{}{}
	t.feed.Changed(events.Jobs)
	return j, nil
}

// settle notes that the command itself has ended. Whoever sees that end finds its place free.
func (t *Table) settle(j *Job, end End) {
	t.mu.Lock()
	t.book(j.agent, j.launch.Job).running--
	j.mu.Lock()
	j.end = end
	j.mu.Unlock()
	t.mu.Unlock()
	if end.Left == 0 && len(end.Survivors) == 0 {
		t.finish(j)
		return
	}
	go func() {
		<-j.process.Gone()
		t.finish(j)
	}()
}

// finish notes that nothing of the command runs any more, which makes it one that can be forgotten.
func (t *Table) finish(j *Job) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, live := t.live[j]; !live {
		return
	}
	delete(t.live, j)
	book := t.book(j.agent, j.launch.Job)
	book.finished = append(book.finished, j)
	t.forget(book, len(book.finished)-keptFinished)
	t.feed.Changed(events.Jobs)
}

// forget drops the n oldest finished commands of the book.
func (t *Table) forget(book *book, n int) {
	if n <= 0 {
		return
	}
	t.store.mu.Lock()
	defer t.store.mu.Unlock()
	for _, j := range book.finished[:n] {
		delete(t.jobs, j.id)
		j.stdout.release()
		j.stderr.release()
	}
	book.finished = slices.Delete(book.finished, 0, n)
}

// Forget drops the agent's finished commands, so that a later holder of its name cannot read them.
func (t *Table) Forget(agent string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key, book := range t.books {
		if key.agent == agent {
			t.forget(book, len(book.finished))
		}
	}
	t.feed.Changed(events.Jobs)
}

// Anyone stands for the owner, who sees every agent's commands.
const Anyone = ""

func (j *Job) belongsTo(agent string) bool { return agent == Anyone || j.agent == agent }

// Find returns the agent's own job.
func (t *Table) Find(agent, id string) (*Job, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if j := t.jobs[id]; j != nil && j.belongsTo(agent) {
		return j, nil
	}
	return nil, action.Errorf(action.NotFound, "there is no job %.100q. It may have finished long ago, or before a restart. List the jobs to see their ids.", id)
}

// List describes what runs, what has left something running, and the finished jobs of shell.start, newest first.
func (t *Table) List(agent string) []api.Job {
	var list []api.Job
	for _, j := range t.pick(func(j *Job, live bool) bool { return j.belongsTo(agent) && (live || j.launch.Job) }) {
		list = append(list, j.describe())
	}
	return list
}

func (t *Table) pick(wanted func(j *Job, live bool) bool) []*Job {
	t.mu.Lock()
	defer t.mu.Unlock()
	var picked []*Job
	for _, j := range t.jobs {
		if _, live := t.live[j]; wanted(j, live) {
			picked = append(picked, j)
		}
	}
	slices.SortFunc(picked, func(a, b *Job) int { return b.startedAt.Compare(a.startedAt) })
	return picked
}

// Counts returns how many jobs of shell.start run, and how many finished commands have left something running.
func (t *Table) Counts() (jobs, leftovers int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for j := range t.live {
		if j.End().State != api.JobRunning {
			leftovers++
		} else if j.launch.Job {
			jobs++
		}
	}
	return jobs, leftovers
}

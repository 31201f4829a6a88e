package window

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2/theme"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/text"
	"deskhand/gui/look"
	"deskhand/gui/words"
)

const (
	// previews is how many commands show the end of their output in the list. Any can be opened.
	previews = 8
	// previewRows is fixed, so that output does not move the Stop buttons below it.
	previewRows = 4
	// finishedShown is how many finished jobs are listed.
	finishedShown = 10
)

// running is the screen of what waits for the owner, what runs, and what was left running.
func (w *window) running() look.Object {
	empty := look.Empty(theme.MediaPlayIcon(), w.T("Nothing is running"), w.T("Commands show here while they run, and when one waits for your answer."), nil)
	empty.Hide()
	counts := map[string]int{}
	counter := func(part string) func(int) {
		return func(count int) {
			counts[part] = count
			look.Reveal(empty, len(counts) == 3 && slices.Max(slices.Collect(maps.Values(counts))) == 0)
		}
	}
	stopAll := look.Danger(w.T("Stop all"), func() {
		request(w, api.StopAll, api.None{}, func(stopped api.Stopped) {
			if len(stopped.Survivors) == 0 {
				w.tell(w.T("Everything was stopped"))
			}
		})
	})
	return scrollingPage(header(w.T("Running"), w.T("What agents are doing right now."), stopAll),
		look.Column(18, w.approvals(counter("approvals")), w.jobs(counter("jobs")), w.otherCalls(counter("calls")), empty), nil)
}

type jobCard struct {
	view          look.Object
	state, output *look.Text
	preview, stop look.Object
}

type jobList struct {
	jobs    []api.Job
	outputs map[string]api.Output
}

func active(job api.Job) bool { return job.State == api.JobRunning || job.LeftRunning > 0 }

// loadJobs puts the active commands first and the oldest of them on top, so that a new one moves no other.
func (w *window) loadJobs(ctx context.Context) (jobList, error) {
	jobs, err := api.ListJobs.Do(ctx, w.client, api.None{})
	live := slices.DeleteFunc(slices.Clone(jobs), func(job api.Job) bool { return !active(job) })
	slices.Reverse(live)
	finished := slices.DeleteFunc(jobs, active)
	list := jobList{jobs: append(live, finished[:min(len(finished), finishedShown)]...), outputs: map[string]api.Output{}}
	for _, job := range live[:min(len(live), previews)] {
		list.outputs[job.ID], _ = api.JobOutput.Do(ctx, w.client, api.Ref{ID: job.ID}) // It may have ended meanwhile.
	}
	return list, err
}

func (w *window) jobs(count func(int)) look.Object {
	list := look.Column(10)
	finished := look.Pad(0, 4, look.Heading(w.T("Finished jobs")))
	cards := map[string]*jobCard{}
	follow(w, w.page, jobsRevision, func() func(context.Context) (jobList, error) { return w.loadJobs }, func(now jobList) {
		before := maps.Clone(cards)
		clear(cards)
		var views []look.Object
		for i, job := range now.jobs {
			card := before[job.ID]
			if card == nil {
				card = w.jobCard(job)
			}
			cards[job.ID] = card
			output, previewed := now.outputs[job.ID]
			card.state.Set(w.jobState(job))
			card.output.Set(w.lastOutput(output, 1<<10))
			look.Reveal(card.preview, previewed)
			look.Reveal(card.stop, active(job))
			views = append(views, look.When(!active(job) && (i == 0 || active(now.jobs[i-1])), finished), card.view)
		}
		look.Fill(list, views...)
		count(len(now.jobs))
	})
	return list
}

func (w *window) jobCard(job api.Job) *jobCard {
	c := &jobCard{state: look.Note(""), output: look.Paragraph("").Tail(previewRows).Tint(look.Muted)}
	c.preview = look.Code(c.output)
	c.stop = look.Danger(w.T("Stop"), func() { request(w, api.StopJob, api.Ref{ID: job.ID}, nil) })
	c.view = look.Card(look.Column(10,
		look.Row(8, look.Grow(look.Column(2, look.Line(words.Command(job.Command, job.Args)).Bold(), c.state)), look.Button(w.T("Details"), func() { w.jobDetail(job) }), c.stop),
		c.preview))
	return c
}

func (w *window) jobState(job api.Job) string {
	var state string
	switch {
	case job.State == api.JobRunning:
		state = w.T("Running since %s", w.Moment(job.StartedAt, time.Now()))
	case job.LeftRunning > 0:
		state = w.T("Finished, and left running: %s", w.Processes(job.Leftovers))
	case job.State == api.JobTimeout:
		state = w.T("Timed out")
	case job.State == api.JobStopped:
		state = w.T("Stopped")
	default:
		state = w.Ending(api.Call{Status: api.Success, ExitCode: job.ExitCode, Signal: job.Signal})
	}
	return job.Agent + "  ·  " + state
}

// lastOutput joins the ends of both streams.
func (w *window) lastOutput(output api.Output, limit int) string {
	joined := strings.Trim(tail(output.Stdout, limit)+"\n"+tail(output.Stderr, limit), "\n")
	if joined == "" {
		return w.T("No output")
	}
	return joined
}

func tail(stream string, limit int) string {
	return strings.TrimRight(strings.ToValidUTF8(stream[max(len(stream)-limit, 0):], ""), "\r\n")
}

// jobDetail follows the output of one command.
func (w *window) jobDetail(job api.Job) {
	var f facts
	f.add(w.T("Command"), text.Visible(words.Command(job.Command, job.Args)), exact)
	f.add(w.T("Folder"), job.Cwd, exact)
	f.add(w.T("Started"), job.StartedAt.Local().Format(time.DateTime), prose)
	var latest api.Output
	stdout, stderr := look.Paragraph("").Tail(10), look.Paragraph("").Tail(4)
	f.rows = append(f.rows, look.Note(w.T("Latest output")), look.Code(stdout), look.Note(w.T("Latest errors and progress")), look.Code(stderr))
	sheet := w.sheet(wideSheet, w.T("A command of %s", job.Agent), f.view(), w.T("Close"),
		look.Button(w.T("Copy output"), func() { w.copy(text.VisibleLines(latest.Stdout + latest.Stderr)) }))
	open := w.newScope()
	sheet.OnClose = open.end
	load := func(ctx context.Context) (*api.Output, error) {
		output, err := api.JobOutput.Do(ctx, w.client, api.Ref{ID: job.ID})
		if refusal, ok := errors.AsType[*action.Error](err); ok && refusal.Code == action.NotFound {
			return nil, nil // The command has ended, and what was last seen of it stays.
		}
		return &output, err
	}
	follow(w, open, jobsRevision, func() func(context.Context) (*api.Output, error) { return load }, func(output *api.Output) {
		if output != nil {
			latest = *output
			stdout.Set(tail(latest.Stdout, 4<<10))
			stderr.Set(tail(latest.Stderr, 2<<10))
		}
	})
}

// otherCalls shows the calls under way that are no command, such as an app that is slow to open.
func (w *window) otherCalls(count func(int)) look.Object {
	list := look.Column(0)
	follow(w, w.page, callsRevision, func() func(context.Context) (api.Page[api.Call], error) {
		idle := w.status.Calls == 0
		return func(ctx context.Context) (api.Page[api.Call], error) {
			if idle {
				return api.Page[api.Call]{}, nil
			}
			return api.ListCalls.Do(ctx, w.client, api.Query{Outcome: api.Unfinished})
		}
	}, func(page api.Page[api.Call]) {
		var rows []look.Object
		for _, call := range page.Items {
			if call.Action != action.FullName("shell.run") && call.Action != action.FullName("shell.start") {
				rows = append(rows, look.Row(10, look.Icon(mark(call)), look.Grow(look.Line(w.Sentence(call)))))
			}
		}
		look.Fill(list, look.When(len(rows) > 0, section(w.T("Other calls under way"), "", look.Card(rows...))))
		count(len(rows))
	})
	return list
}

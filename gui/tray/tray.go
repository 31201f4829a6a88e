// Package tray shows the engine's state as an icon with a menu.
package tray

import (
	"context"
	"time"

	"deskhand/core/api"
	"deskhand/gui/screen"
	"deskhand/gui/words"
)

// settle is how long the engine must be busy, or idle again, before the tray says so. A short call never shows.
const settle = 600 * time.Millisecond

// App is the program that the tray belongs to.
type App interface {
	// Open opens or raises the window.
	Open(screen.Name)
	// Notify tells the owner something that has no window to be said in.
	Notify(title, body string)
	// Quit ends the engine, and returns when it has ended.
	Quit()
}

// Run shows the tray of the engine that client talks to, until ctx ends. It must be called from the goroutine of main.
func Run(ctx context.Context, client *api.Client, app App) {
	t := &tray{client: client, app: app}
	run(ctx.Done(), func() { t.follow(ctx, newMenu(func(line int) { t.clicked(ctx, line) })) }, app.Quit)
}

// RunProblem is Run for an app whose engine did not start.
func RunProblem(ctx context.Context, problem string, quit func()) {
	run(ctx.Done(), func() { newMenu(func(int) { quit() }).show(problemView(words.For(words.System), problem)) }, quit)
}

type tray struct {
	client *api.Client
	app    App
}

func (t *tray) follow(ctx context.Context, m *menu) {
	statuses := make(chan api.Status)
	go func() {
		defer close(statuses)
		_ = t.client.Watch(ctx, func(status api.Status) { statuses <- status }) // The engine is in this process, and ends with it.
	}()
	var (
		now     snapshot
		w       words.Words
		settled <-chan time.Time
	)
	for {
		select {
		case status, open := <-statuses:
			if !open {
				return
			}
			fresh := now.status.PID == 0
			if fresh || status.Language != now.status.Language {
				w = words.For(status.Language)
			}
			// A listing that fails leaves its lines out until it next changes.
			if fresh || status.Revisions.Approvals != now.status.Revisions.Approvals {
				now.approvals, _ = api.ListApprovals.Do(ctx, t.client, api.None{})
			}
			if fresh || status.Revisions.Notifications != now.status.Revisions.Notifications {
				page, _ := api.ListNotifications.Do(ctx, t.client, api.Query{Limit: notificationLines})
				now.notifications = page.Items
			}
			now.status = status
			if busy(status) == now.working {
				settled = nil
			} else if settled == nil {
				settled = time.After(settle)
			}
		case <-settled:
			now.working, settled = !now.working, nil
		}
		m.show(now.view(w))
	}
}

func busy(status api.Status) bool { return status.Calls+status.Jobs > 0 }

func (t *tray) clicked(ctx context.Context, line int) {
	status, err := api.GetStatus.Do(ctx, t.client, api.None{})
	w := words.For(status.Language)
	var ack api.Ack
	switch {
	case line == quitLine && busy(status) && !hasNoWindow(status):
		t.app.Open(screen.Quit)
	case line == quitLine:
		t.app.Quit()
	case line == stopLine:
		var stopped api.Stopped
		if stopped, err = api.StopAll.Do(ctx, t.client, api.None{}); len(stopped.Survivors) > 0 {
			t.app.Notify(w.T("Some programs could not be stopped"), w.Processes(stopped.Survivors))
		}
	case line == resumeLine:
		ack, err = api.Resume.Do(ctx, t.client, api.None{})
	case line == pauseLine:
		ack, err = api.Pause.Do(ctx, t.client, api.None{})
	case line >= notificationHead:
		t.app.Open(screen.Notifications)
	case line >= firstApproval && line < openLine:
		// A line cannot show the whole command, so the answer is given in the window.
		t.app.Open(screen.Running)
	default:
		t.app.Open(screen.Any)
	}
	if err != nil && ctx.Err() == nil {
		t.app.Notify(w.T("That did not work"), err.Error())
	} else if ack.Warning != "" {
		t.app.Notify(w.T("Done, with a warning"), ack.Warning)
	}
}

package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/events"
	"deskhand/core/secrets"
	"deskhand/core/settings"
)

// offer makes a change only if it can be saved. The caller holds e.changing.
func (e *Engine) offer(next settings.Settings, what string, details any) (api.Ack, error) {
	note, err := e.parts.Settings.Save(next)
	if err != nil {
		return api.Ack{}, fmt.Errorf("nothing was changed: %w", err)
	}
	e.parts.Settings.Apply(next)
	e.parts.Feed.Changed(events.Settings)
	e.parts.Feed.Notice(api.Unsaved, "")
	return warn(note, e.Note(what, details).Warning), nil
}

// enforce makes a change at once, whether or not it can be saved, with effect to carry it out. The caller holds e.changing.
func (e *Engine) enforce(next settings.Settings, what string, details any, effect func() (api.Stopped, error)) api.Ack {
	e.parts.Settings.Apply(next)
	e.parts.Feed.Changed(events.Settings)
	// Ending commands can take seconds, and saving can too. Neither waits for the other.
	var stopped api.Stopped
	var effectErr error
	var running sync.WaitGroup
	running.Go(func() { stopped, effectErr = effect() })
	note, err := e.parts.Settings.Save(next)
	running.Wait()

	unsaved := ""
	if err = cmp.Or(err, effectErr); err != nil {
		unsaved = fmt.Sprintf("The change holds now, but could not be saved, so a restart may undo it: %v.", err)
	}
	e.parts.Feed.Notice(api.Unsaved, unsaved)
	return warn(note, unsaved, stopped.Warning(), e.Note(what, details).Warning)
}

func warn(warnings ...string) api.Ack {
	return api.Ack{Warning: strings.Join(slices.DeleteFunc(warnings, func(w string) bool { return w == "" }), " ")}
}

// Note puts a change that the owner made into the history.
func (e *Engine) Note(what string, details any) api.Ack {
	arguments, err := json.Marshal(details)
	if err == nil {
		err = e.parts.History.Add(&api.Call{Action: what, Arguments: []byte(secrets.MaskURLs(string(arguments))), Status: api.Success, StartedAt: time.Now()})
	}
	if err != nil {
		return warn(fmt.Sprintf("The change is not in the history: %v.", err))
	}
	return api.Ack{}
}

// SetPaused starts or stops refusing new calls.
func (e *Engine) SetPaused(paused bool) api.Ack {
	e.changing.Lock()
	defer e.changing.Unlock()
	next, what := e.parts.Settings.Current(), "settings.resume"
	if next.Paused = paused; paused {
		what = "settings.pause"
	}
	return e.enforce(next, what, api.None{}, func() (api.Stopped, error) { return api.Stopped{}, nil })
}

// Set changes one key of the settings file.
func (e *Engine) Set(setting api.Setting) (api.Ack, error) {
	e.changing.Lock()
	defer e.changing.Unlock()
	next := e.parts.Settings.Current()
	if err := next.Set(setting.ID, setting.Value); err != nil {
		return api.Ack{}, action.Errorf(action.InvalidArguments, "%v", err)
	}
	ack, err := e.offer(next, "settings.set", setting)
	if err == nil && setting.ID == api.Retention {
		e.parts.History.SetRetention(time.Duration(next.Retention))
	}
	if err == nil && setting.ID == api.Port {
		ack = warn(ack.Warning, "The new port applies when Deskhand next starts.")
	}
	return ack, err
}

// ClearCalls removes finished calls, and leaves a line that says so.
func (e *Engine) ClearCalls(ctx context.Context, q api.Query) (api.Cleared, error) {
	return e.clear(ctx, "history.clear", q, e.parts.History.ClearCalls)
}

// ClearNotifications removes notifications, and leaves a line in the history that says so.
func (e *Engine) ClearNotifications(ctx context.Context, q api.Query) (api.Cleared, error) {
	return e.clear(ctx, "notifications.clear", q, e.parts.History.ClearNotifications)
}

func (e *Engine) clear(ctx context.Context, what string, q api.Query, remove func(context.Context, api.Query) (int64, error)) (api.Cleared, error) {
	count, err := remove(ctx, q)
	if count > 0 {
		// The search is left out: it may be the very text that the owner wants gone.
		e.Note(what, struct {
			Agent string `json:"agent,omitzero"`
			Count int64  `json:"count"`
		}{q.Agent, count})
	}
	return api.Cleared{Count: count}, err
}

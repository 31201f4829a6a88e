package engine_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/childenv"
	"deskhand/core/engine"
	"deskhand/core/events"
	"deskhand/core/history"
	"deskhand/core/home"
	"deskhand/core/jobs"
	"deskhand/core/settings"
	"deskhand/platform/proc"
)

type none struct{}

// fixture is an engine whose one action is the test's.
type fixture struct {
	t       *testing.T
	caller  *engine.Caller
	history *history.Store
}

func newFixture(t *testing.T, deadline time.Duration, prepare func() action.Plan[none]) fixture {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	parts := engine.Parts{Dir: home.Dir(t.TempDir()), Feed: &events.Feed{}, Log: slog.New(slog.DiscardHandler), Env: childenv.New(func() []string { return nil })}
	parts.Jobs = jobs.NewTable(proc.NewRunner(), parts.Feed)
	info := action.Info{Name: "test", Deadline: func(action.Limits) time.Duration { return deadline }}
	parts.Registry = action.Registry{action.New(info, func(context.Context, *action.Call, none) (action.Plan[none], error) { return prepare(), nil })}
	var err error
	parts.Settings, err = settings.Open(parts.Dir.Settings())
	must(err)
	parts.History, err = history.Open(parts.Dir.History(), time.Hour, parts.Feed, parts.Log)
	must(err)
	t.Cleanup(parts.History.Close)
	e, err := engine.New(parts)
	must(err)
	t.Cleanup(func() { e.Close() })
	grant, err := e.AddAgent(api.AgentChange{Name: "helper"})
	must(err)
	return fixture{t, e.Caller(grant.Token), parts.History}
}

func running(run func(context.Context) error) func() action.Plan[none] {
	return func() action.Plan[none] {
		return action.Plan[none]{Run: func(ctx context.Context) (none, error) { return none{}, run(ctx) }}
	}
}

func (b fixture) call() api.Response {
	response, _ := b.caller.Call(b.t.Context(), api.Request{Action: "test"})
	return response
}

func (b fixture) newest() api.Call {
	b.t.Helper()
	page, err := b.history.Calls(b.t.Context(), api.Query{Limit: 1})
	if err != nil {
		b.t.Fatal(err)
	}
	return page.Items[0]
}

// fails makes a call that must get the code, in its answer and in the history.
func (b fixture) fails(code action.Code) {
	b.t.Helper()
	response, line := b.call(), b.newest()
	if response.Status != api.Failure || response.Error.Code != code || response.Result != nil || line.Code != code || line.CallID != response.ID {
		b.t.Errorf("want %s, got %+v (%v), recorded as %+v", code, response, response.Error, line)
	}
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	plan := func() action.Plan[none] { panic("in a check") }
	b := newFixture(t, time.Hour, func() action.Plan[none] { return plan() })
	b.fails(action.Failed)
	plan = running(func(context.Context) error { panic("at work") })
	b.fails(action.Failed)
	plan = running(func(context.Context) error { return nil })
	if response := b.call(); response.Status != api.Success {
		t.Errorf("the next call gave %v", response.Error)
	}
}

func TestNoSuccessPastEitherDeadline(t *testing.T) {
	const short = 50 * time.Millisecond
	for name, c := range map[string]struct {
		registry, own time.Duration
		outcome       error
	}{
		"the registry's":           {registry: short},
		"the registry's cuts own":  {registry: short, own: time.Hour},
		"its own":                  {registry: time.Hour, own: short},
		"an error that came of it": {registry: short, outcome: errors.New("broken pipe")},
	} {
		t.Run(name, func(t *testing.T) {
			newFixture(t, c.registry, func() action.Plan[none] {
				return action.Plan[none]{Timeout: c.own, Run: func(ctx context.Context) (none, error) {
					<-ctx.Done()
					return none{}, c.outcome
				}}
			}).fails(action.Timeout)
		})
	}
}

func TestACallIsRecordedBeforeItRuns(t *testing.T) {
	var b fixture
	var during api.Call
	b = newFixture(t, time.Hour, running(func(context.Context) error {
		during = b.newest()
		return nil
	}))
	b.call()
	if after := b.newest(); during.Status != api.Running || after.ID != during.ID || after.Status != api.Success {
		t.Errorf("the line was %+v, and then %+v", during, after)
	}
}

func TestALostHistoryKeepsTheTrueAnswerAndStopsTheNextCall(t *testing.T) {
	var b fixture
	runs := 0
	b = newFixture(t, time.Hour, running(func(context.Context) error {
		runs++
		b.history.Close()
		return nil
	}))
	if response := b.call(); response.Status != api.Success {
		t.Errorf("the call that ran gave %v", response.Error)
	}
	if response := b.call(); runs != 1 || response.Error == nil || !strings.Contains(response.Error.Message, "could not be recorded") {
		t.Errorf("after %d runs the answer is %+v", runs, response)
	}
}

func TestAnAgentsCallsUnderWayAreBounded(t *testing.T) {
	const limit = 256
	started := make(chan struct{}, limit)
	b := newFixture(t, time.Hour, running(func(ctx context.Context) error {
		started <- struct{}{}
		<-ctx.Done()
		return ctx.Err()
	}))
	for range limit {
		go b.call()
		<-started
	}
	b.fails(action.RateLimited)
}

package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/policy"
	"deskhand/core/text"
)

// excerptBytes is the most that the history keeps of a call's output, reason or message.
const excerptBytes = 2 << 10

func (f *flight) excerpt(s string) string { return text.Shorten(f.mask(s), excerptBytes) }

func (f *flight) add() error {
	recordable := func(name string) bool {
		if f.action != nil {
			return f.action.Recordable(name)
		}
		return slices.ContainsFunc(f.parts.Registry, func(a *action.Action) bool { return a.Recordable(name) })
	}
	f.line.Arguments, f.line.Reason = redact(f.request.Arguments, recordable, f.mask), f.excerpt(f.request.Reason)
	return f.parts.History.Add(&f.line)
}

func (f *flight) recordStart(launch *policy.Launch) error {
	f.line.Status = api.Running
	if launch != nil {
		f.line.Cwd = launch.Cwd
	}
	return f.add()
}

// recordOutcome cannot fail the call: the agent gets the true answer, and the owner a notice.
func (f *flight) recordOutcome(response api.Response, result any) {
	f.line.Status = response.Status
	if response.Error != nil {
		f.line.Code, f.line.Message = response.Error.Code, f.excerpt(response.Error.Message)
		result = response.Error.Details
	}
	var record action.Record
	if recorder, ok := result.(action.Recorder); ok {
		record = recorder.Record()
	} else if response.Error == nil {
		record.Output = string(response.Result)
	} else if result != nil {
		details, _ := json.Marshal(result, jsontext.AllowInvalidUTF8(true)) // It is only an excerpt.
		record.Output = string(details)
	}
	f.keep(record)
	if f.line.ID == 0 {
		_ = f.add()
	} else {
		f.parts.History.Update(f.line)
	}
}

func (f *flight) keep(r action.Record) {
	f.line.Output, f.line.Cwd, f.line.ExitCode, f.line.Signal = f.excerpt(r.Output), cmp.Or(r.Cwd, f.line.Cwd), r.ExitCode, r.Signal
	f.line.DurationMs = time.Since(f.line.StartedAt).Milliseconds()
}

// goOn is action.Call's Continue.
func (f *flight) goOn(work func() (action.Record, error)) {
	f.caller.engine.work.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				_ = f.panicked(cause)
			}
		}()
		record, err := work()
		<-f.landed
		f.keep(record)
		if err != nil {
			coded := action.AsError(err)
			f.line.Message = f.excerpt(coded.Message)
			if coded.Code != action.Cancelled { // To be stopped is how many a job is meant to end.
				f.line.Code = coded.Code
			}
		}
		f.parts.History.Update(f.line)
	})
}

package api

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
)

// Call is a line of the history: an agent's call or, with no agent, a change that the owner made.
type Call struct {
	ID     int64  `json:"id"`
	CallID string `json:"callId,omitzero"`
	Agent  string `json:"agent"`
	// Action is an action's full name, or for the owner one of settings.agent.add, settings.agent.set, settings.agent.remove,
	// settings.agent.rotate, settings.set, settings.pause, settings.resume, history.clear and notifications.clear.
	Action string `json:"action"`
	// Arguments is an object, in which input text, variables and file content are {"bytes": N}.
	Arguments jsontext.Value `json:"arguments"`
	Reason    string         `json:"reason,omitzero"`
	DryRun    bool           `json:"dryRun,omitzero"`
	Status    CallStatus     `json:"status"`
	Code      action.Code    `json:"code,omitzero"`
	Message   string         `json:"message,omitzero"`
	Cwd       string         `json:"cwd,omitzero"`
	ExitCode  *int           `json:"exitCode,omitzero"`
	Signal    string         `json:"signal,omitzero"`
	// Output is an excerpt.
	Output     string    `json:"output,omitzero"`
	StartedAt  time.Time `json:"startedAt"`
	DurationMs int64     `json:"durationMs"`
}

// Outcome is how a call went, as the owner sees it.
type Outcome string

// The outcomes.
const (
	// Succeeded is a success whose command, if it had one, exited with 0.
	Succeeded Outcome = "succeeded"
	// Refused is a call that Deskhand did not let run.
	Refused Outcome = "refused"
	// Unfinished is a call that is under way.
	Unfinished Outcome = "running"
	// WentWrong is any other: an error, a timeout, a cancelled or interrupted call, or a failed command.
	WentWrong Outcome = "failed"
)

// RefusalCodes lists the codes that make a call Refused.
func RefusalCodes() []action.Code {
	return []action.Code{action.UnknownAction, action.InvalidArguments, action.PermissionDenied, action.Paused, action.NotApproved, action.RateLimited}
}

// Outcome tells how the call went.
func (c Call) Outcome() Outcome {
	switch {
	case c.Status == Running:
		return Unfinished
	case c.Status == Success && c.Code == "" && c.Signal == "" && (c.ExitCode == nil || *c.ExitCode == 0):
		return Succeeded
	case slices.Contains(RefusalCodes(), c.Code):
		return Refused
	}
	return WentWrong
}

// Notification is a notification that an agent sent.
type Notification struct {
	ID    int64  `json:"id"`
	Agent string `json:"agent"`
	Title string `json:"title"`
	Body  string `json:"body"`
	// Shown says that the desktop accepted it.
	Shown  bool      `json:"shown"`
	Read   bool      `json:"read"`
	SentAt time.Time `json:"sentAt"`
}

// Query selects lines of the history or notifications, newest first.
type Query struct {
	Agent  string `json:"agent,omitzero"`
	Search string `json:"search,omitzero"`
	// Outcome applies to calls only.
	Outcome Outcome `json:"outcome,omitzero"`
	// Before goes on from a Page's Next.
	Before int64 `json:"before,omitzero"`
	// Limit is 50 if left out, and at most 1,000.
	Limit int `json:"limit,omitzero"`
}

// Page is one answer to a Query. It looks through at most 100,000 lines, so it can be short, or empty, with more to come.
type Page[T any] struct {
	Items []T `json:"items"`
	// Next is 0 at the end.
	Next int64 `json:"next,omitzero"`
}

// Cleared counts what was removed.
type Cleared struct {
	Count int64 `json:"count"`
}

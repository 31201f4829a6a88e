// Package api holds the endpoint's wire types, and the Go client that the console, the tray and the window use.
package api

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
)

// The routes.
const (
	HealthPath   = "/healthz"
	ManifestPath = "/api/v1/actions/agent-manifest"
	CallPath     = "/api/v1/actions/call"
	CancelPath   = "/api/v1/actions/{id}/cancel"
	MCPPath      = "/mcp"
	// OwnerPath is followed by the name of an Op.
	OwnerPath  = "/api/v1/owner/"
	EventsPath = OwnerPath + "events"
)

// MaxBodyBytes is the most that a request may carry.
const MaxBodyBytes = 8 << 20

// StallLimit is how long a client may take to send a request, and to take an answer.
const StallLimit = 20 * time.Second

// Lenient lets through the faults in JSON that the engine refuses itself, so that those calls are in the history.
func Lenient() json.Options { return lenient }

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))

// Request asks for one action.
type Request struct {
	Action    string         `json:"action"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
	// ID names the call, for cancelling it. The engine makes one up if it is left out.
	ID     string `json:"id,omitzero"`
	DryRun bool   `json:"dryRun,omitzero"`
	Reason string `json:"reason,omitzero"`
}

// CallStatus is how a call stands.
type CallStatus string

// An answer has one of the first three. The history also knows the others.
const (
	Success     CallStatus = "success"
	Failure     CallStatus = "error"
	Cancelled   CallStatus = "cancelled"
	Running     CallStatus = "running"
	Interrupted CallStatus = "interrupted"
)

// Response answers a Request.
type Response struct {
	ID     string         `json:"id"`
	Action string         `json:"action"`
	Status CallStatus     `json:"status"`
	Result jsontext.Value `json:"result,omitzero"`
	Error  *action.Error  `json:"error,omitzero"`
	DryRun bool           `json:"dryRun,omitzero"`
}

// Refusal is the body of every answer whose HTTP status is not 200 or 304.
type Refusal struct {
	Error *action.Error `json:"error"`
}

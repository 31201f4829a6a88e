package api

import (
	"time"

	"deskhand/core/policy"
)

// Op is one operation of the owner API: a POST of In to OwnerPath and its name, answered with Out.
type Op[In, Out any] string

// The operations of the owner API.
const (
	GetStatus Op[None, Status] = "status"
	Pause     Op[None, Ack]    = "pause"
	Resume    Op[None, Ack]    = "resume"
	// Quit answers once calls and jobs have ended, with the leftovers that it leaves running.
	Quit Op[None, []Job] = "quit"
	// RaiseWindow asks an open window to come forward, through Status.Raise.
	RaiseWindow Op[Raise, None] = "window.raise"

	ListAgents  Op[None, []Agent]       = "agents.list"
	AddAgent    Op[AgentChange, Grant]  = "agents.add"
	SetAgent    Op[AgentChange, Grant]  = "agents.set"
	RemoveAgent Op[Ref, Ack]            = "agents.remove"
	AgentToken  Op[TokenRequest, Grant] = "agents.token"

	ListCalls Op[Query, Page[Call]] = "history.list"
	// ClearCalls removes the finished calls that match the query's agent and search.
	ClearCalls         Op[Query, Cleared]            = "history.clear"
	ListNotifications  Op[Query, Page[Notification]] = "notifications.list"
	ClearNotifications Op[Query, Cleared]            = "notifications.clear"
	// MarkRead marks the notifications up to and including that id.
	MarkRead Op[int64, None] = "notifications.read"

	ListJobs Op[None, []Job] = "jobs.list"
	// JobOutput returns the end of a command's output.
	JobOutput Op[Ref, Output]  = "jobs.output"
	StopJob   Op[Ref, Stopped] = "jobs.stop"
	// StopAll ends every call, job and leftover.
	StopAll Op[None, Stopped] = "jobs.stopAll"

	ListApprovals Op[None, []Approval] = "approvals.list"
	Decide        Op[Decision, Ack]    = "approvals.decide"

	ListSettings Op[None, []Setting] = "config.list"
	SetSetting   Op[Setting, Ack]    = "config.set"

	Doctor     Op[None, []Finding] = "doctor"
	SetupGNOME Op[None, None]      = "setup.gnome"
)

// None is the input or output of an operation that has none.
type None struct{}

// Ref names an agent or a job.
type Ref struct {
	ID string `json:"id"`
}

// Ack answers a change that took hold.
type Ack struct {
	// Warning must be shown if there is one: the change holds now but could not be saved, or needs a restart.
	Warning string `json:"warning,omitzero"`
}

// Agent is an agent as listed. Its ID is its name.
type Agent struct {
	ID string `json:"id"`
	policy.Agent
	LastSeen time.Time `json:"lastSeen,omitzero"`
}

// AgentChange adds or changes an agent. Each field that is not nil replaces what was there.
// A command list with no mode turns the mode "any" into "listed".
type AgentChange struct {
	Name         string               `json:"name"`
	Capabilities *[]policy.Capability `json:"capabilities,omitzero"`
	Folders      *[]string            `json:"folders,omitzero"`
	ReadFolders  *[]string            `json:"readFolders,omitzero"`
	Commands     *policy.CommandMode  `json:"commands,omitzero"`
	CommandList  *[]policy.Entry      `json:"commandList,omitzero"`
	PassEnv      *[]string            `json:"passEnv,omitzero"`
	Muted        *bool                `json:"muted,omitzero"`
}

// Apply makes the change.
func (c AgentChange) Apply(a *policy.Agent) error {
	replace(&a.Capabilities, c.Capabilities)
	replace(&a.Folders, c.Folders)
	replace(&a.ReadFolders, c.ReadFolders)
	replace(&a.Commands, c.Commands)
	replace(&a.CommandList, c.CommandList)
	replace(&a.PassEnv, c.PassEnv)
	replace(&a.Muted, c.Muted)
	if c.CommandList != nil && len(a.CommandList) > 0 && policy.Name(string(a.Commands)) == string(policy.AnyCommand) {
		if c.Commands != nil {
			return policy.InvalidError(`a command list does nothing while any command may run. Choose "listed" or "ask", or give no list.`)
		}
		a.Commands = policy.ListedOnly
	}
	return nil
}

func replace[T any](field, with *T) {
	if with != nil {
		*field = *with
	}
}

// TokenRequest asks for an agent's token, or for a new one that ends all that the old one started.
type TokenRequest struct {
	Name   string `json:"name"`
	Rotate bool   `json:"rotate,omitzero"`
}

// Grant is an agent as it now stands. SetAgent leaves out the token.
type Grant struct {
	Ack
	Agent policy.Agent `json:"agent"`
	Token string       `json:"token,omitzero"`
}

// Approval is a call that waits for the owner.
type Approval struct {
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Action string `json:"action"`
	Reason string `json:"reason,omitzero"`
	policy.Launch
	// CanAlways says that "always" is on offer.
	CanAlways bool      `json:"canAlways"`
	AskedAt   time.Time `json:"askedAt"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// Decision answers an Approval.
type Decision struct {
	ID     string `json:"id"`
	Allow  bool   `json:"allow"`
	Always bool   `json:"always,omitzero"`
}

// The keys of the settings.
const (
	// RunDeadline, JobDeadline and Retention are durations such as 30s, 10m, 8h and 90d.
	RunDeadline = "run-deadline"
	JobDeadline = "job-deadline"
	Retention   = "retention"
	// Port applies at the next start.
	Port = "port"
	// Language is system, en or zh-TW.
	Language = "language"
	// Autostart is on or off.
	Autostart = "autostart"
)

// Setting is one key and its value, as the owner types it.
type Setting struct {
	ID    string `json:"id"`
	Value string `json:"value"`
}

// Finding is what the doctor saw of one facility.
type Finding struct {
	// ID is commands, windows, installed, notifications, links, tray or endpoint.
	ID     string `json:"id"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitzero"`
	// SetupGNOME says that the operation of that name is the remedy.
	SetupGNOME bool `json:"setupGnome,omitzero"`
}

// Package engine is the one path of every call: validate, authorise, record, run, record.
// It also carries out the owner's changes, so that they take hold of calls at once.
package engine

import (
	"crypto/sha256"
	"log/slog"
	"sync"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/childenv"
	"deskhand/core/events"
	"deskhand/core/history"
	"deskhand/core/home"
	"deskhand/core/jobs"
	"deskhand/core/policy"
	"deskhand/core/settings"
)

// Parts are what an engine works with.
type Parts struct {
	Dir      home.Dir
	Layout   policy.Layout
	Registry action.Registry
	Settings *settings.File
	History  *history.Store
	Jobs     *jobs.Table
	Env      *childenv.Source
	Feed     *events.Feed
	Log      *slog.Logger
	// Tell shows the owner a notification.
	Tell func(title, body string)
}

// Engine serves calls. It is safe for concurrent use.
type Engine struct {
	parts Parts
	// work counts the calls, and what goes on after their answers.
	work sync.WaitGroup
	// changing lets the owner's changes through one at a time.
	changing sync.Mutex

	mu         sync.Mutex
	ownerToken digest
	// callers has the holder of each agent's current token.
	callers   map[digest]*Caller
	flights   map[*flight]struct{}
	approvals []*approval
	closed    bool
}

// A token is looked up by its digest, so that the time a lookup takes tells nothing about it.
type digest [sha256.Size]byte

func digestOf(token string) digest { return sha256.Sum256([]byte(token)) }

// Caller is the holder of one token of one agent.
type Caller struct {
	engine       *Engine
	agent, token string
	revoked      bool // The engine's lock guards it.
}

// Agent names the agent.
func (c *Caller) Agent() string { return c.agent }

// New returns an engine with the tokens of the data folder.
func New(parts Parts) (*Engine, error) {
	e := &Engine{parts: parts, callers: map[digest]*Caller{}, flights: map[*flight]struct{}{}}
	token, err := settings.LoadToken(parts.Dir.OwnerToken())
	if err != nil {
		return nil, err
	}
	e.ownerToken = digestOf(token)
	for _, agent := range parts.Settings.Current().Agents {
		if token, err = settings.LoadToken(parts.Dir.AgentToken(agent.Name)); err != nil {
			return nil, err
		}
		e.setToken(agent.Name, token)
	}
	return e, nil
}

// IsOwner tells whether the token is the owner's.
func (e *Engine) IsOwner(token string) bool { return digestOf(token) == e.ownerToken }

// Caller returns the holder of an agent's token, or nil.
func (e *Engine) Caller(token string) *Caller {
	key := digestOf(token)
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.callers[key]
}

// setToken revokes the agent's token, and gives it the new one if there is one.
func (e *Engine) setToken(agent, token string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for key, caller := range e.callers {
		if caller.agent == agent {
			caller.revoked = true
			delete(e.callers, key)
		}
	}
	if token != "" {
		e.callers[digestOf(token)] = &Caller{engine: e, agent: agent, token: token}
	}
}

// Fill sets the parts of a status that the engine knows.
func (e *Engine) Fill(status *api.Status) {
	// The revisions come first, so that a client is never told of a state that is older than they are.
	e.parts.Feed.Fill(status)
	current := e.parts.Settings.Current()
	status.Paused, status.Language, status.Agents = current.Paused, current.Language, len(current.Agents)
	status.Jobs, status.Leftovers = e.parts.Jobs.Counts()
	status.Unread = e.parts.History.Unread()
	e.mu.Lock()
	defer e.mu.Unlock()
	status.Calls, status.Approvals = len(e.flights), len(e.approvals)
}

// Limits returns the deadlines that are in force.
func (e *Engine) Limits() action.Limits { return e.parts.Settings.Current().Limits() }

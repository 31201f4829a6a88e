// Package events tells watchers that something in the engine has changed, and holds the notices for the owner.
package events

import (
	"slices"
	"sync"

	"deskhand/core/api"
)

// Topic is a listing that can change.
type Topic int

// The topics.
const (
	Settings Topic = iota
	Calls
	Jobs
	Approvals
	Notifications
	topics
)

// Feed counts changes. Its zero value is ready, and it never waits for a watcher.
type Feed struct {
	mu        sync.Mutex
	revisions [topics]uint64
	notices   []api.Notice
	raise     api.Raise
	next      chan struct{}
}

// Changed announces a change of the topic.
func (f *Feed) Changed(topic Topic) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.revisions[topic]++
	f.wake()
}

// Notice sets the notice of a kind, or with no message takes it back.
func (f *Feed) Notice(kind api.NoticeKind, message string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	isKind := func(n api.Notice) bool { return n.Kind == kind }
	if message == "" && !slices.ContainsFunc(f.notices, isKind) {
		return
	}
	f.notices = slices.DeleteFunc(f.notices, isKind)
	if message != "" {
		f.notices = append(f.notices, api.Notice{Kind: kind, Message: message})
	}
	f.wake()
}

// Raise asks the window to come forward.
func (f *Feed) Raise(screen string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.raise = api.Raise{Serial: f.raise.Serial + 1, Screen: screen}
	f.wake()
}

func (f *Feed) wake() {
	if f.next != nil {
		close(f.next)
		f.next = nil
	}
}

// Next returns a channel that closes at the next change. Take it before reading the state, so that none is missed.
func (f *Feed) Next() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.next == nil {
		f.next = make(chan struct{})
	}
	return f.next
}

// Fill sets the parts of a status that the feed holds.
func (f *Feed) Fill(status *api.Status) {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := f.revisions
	status.Revisions = api.Revisions{Settings: r[Settings], Calls: r[Calls], Jobs: r[Jobs], Approvals: r[Approvals], Notifications: r[Notifications]}
	status.Notices, status.Raise = slices.Clone(f.notices), f.raise
}

// Package notifications stores an agent's notification, and then shows it if it may be shown.
package notifications

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"deskhand/core/action"
	"deskhand/core/history"
	"deskhand/core/settings"
	"deskhand/core/text"
	"deskhand/platform/notify"
)

// PerMinute is the most notifications that one agent can show in any minute.
const PerMinute = 30

// Sender sends notifications.
type Sender struct {
	history  *history.Store
	settings *settings.File
	env      func() []string
	log      *slog.Logger

	mu sync.Mutex
	// recent holds each agent's showings of the last minute, oldest first.
	recent map[string][]time.Time
}

// NewSender returns a sender. env gives the owner's environment.
func NewSender(history *history.Store, settings *settings.File, env func() []string, log *slog.Logger) *Sender {
	return &Sender{history: history, settings: settings, env: env, log: log, recent: map[string][]time.Time{}}
}

// Send stores the notification, with mask applied, and shows it under the agent's name unless that is muted.
// The id is not 0 once it is stored, even if it could not be shown.
func (s *Sender) Send(ctx context.Context, agent string, mask func(string) string, title, body string) (id int64, shown bool, err error) {
	id, err = s.history.AddNotification(agent, mask(title), mask(body))
	if grant, _ := s.settings.Current().Agent(agent); err != nil || grant.Muted {
		return id, false, err
	}
	if !s.admit(agent) {
		return id, false, action.Errorf(action.RateLimited, "this agent has shown %d notifications in a minute, which is the limit. Send fewer.", PerMinute)
	}
	// The name comes first, where a long title cannot push it out of sight.
	if err := notify.Show(ctx, s.env(), agent+": "+text.Visible(title), text.VisibleLines(body)); err != nil {
		return id, false, err
	}
	s.history.MarkShown(id)
	return id, true, nil
}

// Tell shows a notification of Deskhand's own, which is not stored. It only logs a failure,
// since whatever it tells of is also in the window and the console.
func (s *Sender) Tell(title, body string) {
	if !s.admit("") {
		return
	}
	if err := notify.Show(context.Background(), s.env(), text.Visible(title), text.VisibleLines(body)); err != nil {
		s.log.Info("a notification was not shown", "error", err)
	}
}

func (s *Sender) admit(agent string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	recent := slices.DeleteFunc(s.recent[agent], func(at time.Time) bool { return time.Since(at) >= time.Minute })
	admitted := len(recent) < PerMinute
	if admitted {
		recent = append(recent, time.Now())
	}
	s.recent[agent] = recent
	return admitted
}

package history

import (
	"context"
	"database/sql"
	"time"

	"deskhand/core/api"
	"deskhand/core/events"
)

const (
	callColumns = "id, started_at, agent, action, call_id, dry_run, reason, arguments, status, duration_ms, code, exit_code, signal, cwd, message, output"
	insertCall  = "INSERT INTO calls (" + callColumns + ", outcome) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"
	updateCall  = "UPDATE calls SET status=?, duration_ms=?, code=?, exit_code=?, signal=?, cwd=?, message=?, output=?, outcome=? WHERE id=?"

	interruptCalls = "UPDATE calls SET status='" + string(api.Interrupted) + "', outcome='" + string(api.WentWrong) +
		"', message='Deskhand ended before this call did, so its outcome is unknown.' WHERE id > (SELECT settled FROM progress) AND status='" + string(api.Running) + "'"
)

// withOutcome appends the values of the columns that change when a call ends.
func withOutcome(values []any, c *api.Call) []any {
	var exitCode any
	if c.ExitCode != nil {
		exitCode = int64(*c.ExitCode)
	}
	return append(values, string(c.Status), c.DurationMs, string(c.Code), exitCode, c.Signal, c.Cwd, c.Message, c.Output, string(c.Outcome()))
}

// Add stores a new line, and sets its ID. A line that is running must later be passed to Update.
func (s *Store) Add(c *api.Call) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := s.lastID + 1
	values := append(make([]any, 0, 17), id, c.StartedAt.UnixMilli(), c.Agent, c.Action, c.CallID, c.DryRun, c.Reason, string(c.Arguments))
	_, err := s.insert.Exec(withOutcome(values, c)...)
	if err := s.wrote(events.Calls, err); err != nil {
		return err
	}
	c.ID, s.lastID = id, id
	if c.Status == api.Running {
		s.open[id] = struct{}{}
	}
	if c.Agent != "" {
		s.seen[c.Agent] = c.StartedAt
	}
	s.sinceTidy++
	s.tidyIfDue()
	return nil
}

// Update stores how a call ended. What cannot be written now is tried again after the next write that can.
func (s *Store) Update(c api.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wrote(events.Calls, s.writeOutcome(&c)) != nil {
		s.unwritten[c.ID] = new(c)
	}
}

func (s *Store) writeOutcome(c *api.Call) error {
	_, err := s.update.Exec(append(withOutcome(make([]any, 0, 10), c), c.ID)...)
	if err == nil {
		delete(s.open, c.ID)
		delete(s.unwritten, c.ID)
	}
	return err
}

func (s *Store) retryOutcomes() {
	for _, pending := range s.unwritten {
		if s.writeOutcome(pending) != nil {
			return
		}
	}
}

// LastSeen returns when the agent last called, or the zero time.
func (s *Store) LastSeen(agent string) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen[agent]
}

// Unsee forgets when the agent last called, so that a new one of its name starts as never seen.
func (s *Store) Unsee(agent string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.seen, agent)
	_ = s.wrote(events.Settings, s.saveProgress()) // The owner has a notice of it.
}

func callsTable() table {
	return table{name: "calls", topic: events.Calls, finished: "status != '" + string(api.Running) + "'",
		searched: "arguments, action, agent, code, reason, message, cwd, output"}
}

// Calls returns a page of the history.
func (s *Store) Calls(ctx context.Context, q api.Query) (api.Page[api.Call], error) {
	return list(ctx, s, callsTable(), callColumns, q, func(rows *sql.Rows) (c api.Call, id int64, err error) {
		var startedAt int64
		err = rows.Scan(&c.ID, &startedAt, &c.Agent, &c.Action, &c.CallID, &c.DryRun, &c.Reason, (*[]byte)(&c.Arguments),
			&c.Status, &c.DurationMs, &c.Code, &c.ExitCode, &c.Signal, &c.Cwd, &c.Message, &c.Output)
		c.StartedAt = time.UnixMilli(startedAt)
		return c, c.ID, err
	})
}

// ClearCalls removes the finished calls that match.
func (s *Store) ClearCalls(ctx context.Context, q api.Query) (int64, error) {
	return s.clear(ctx, callsTable(), q)
}

package history

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"deskhand/core/api"
	"deskhand/core/events"
)

const (
	callColumns = "id, started_at, agent, action, call_id, dry_run, reason, arguments, status, duration_ms, code, exit_code, signal, cwd, message, output"

	interruptCalls = "UPDATE calls SET status='" + string(api.Interrupted) + "', outcome='" + string(api.WentWrong) +
		"', message='Deskhand ended before this call did, so its outcome is unknown.' WHERE id > (SELECT settled FROM progress) AND status='" + string(api.Running) + "'"
)

// LastSeen returns when the agent last called, or the zero time.
func (s *Store) LastSeen(agent string) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.fold() // The owner has a notice of it.
	return s.seen[agent]
}

// Unsee forgets when the agent last called, so that a new one of its name starts as never seen.
func (s *Store) Unsee(agent string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.fold()
	delete(s.seen, agent)
	_ = s.wrote(events.Settings, cmp.Or(err, s.saveProgress())) // The owner has a notice of it.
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

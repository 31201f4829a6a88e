package history

import (
	"database/sql"
	"time"

	"deskhand/core/api"
	"deskhand/core/events"
)

const (
	// foldAfter is how long the database may lag behind the journal, unless it is read first.
	foldAfter = 100 * time.Millisecond
	// journalBytes is the size at which a call waits for the database to catch up.
	journalBytes = 1 << 20

	// An entry is folded again if a crash came before the journal was emptied.
	insertCall = "INSERT OR IGNORE INTO calls (" + callColumns + ", outcome) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"
	updateCall = "UPDATE calls SET status=?, duration_ms=?, code=?, exit_code=?, signal=?, cwd=?, message=?, output=?, outcome=? WHERE id=?"
)

// Add stores a new line, and sets its ID. A line that is running must later be passed to Update.
// It fails for as long as the database does not take the earlier lines.
func (s *Store) Add(c *api.Call) error {
	s.recording.Lock()
	defer s.recording.Unlock()
	if s.stuck.Load() || s.journal.size > journalBytes {
		s.recording.Unlock()
		err := s.batch(s.fold)
		if s.recording.Lock(); err != nil {
			return s.explain(err)
		}
	}
	e := entry{Call: *c}
	e.ID = s.lastID + 1
	if err := s.wrote(events.Calls, s.journal.write(&e)); err != nil {
		return err
	}
	c.ID, s.lastID = e.ID, e.ID
	s.queue(e)
	return nil
}

// Update stores how a call ended. What the journal cannot take still goes to the database, as soon as that takes it.
func (s *Store) Update(c api.Call) {
	c.Arguments, c.Reason = nil, ""
	e := entry{Call: c, IsOutcome: true}
	s.recording.Lock()
	defer s.recording.Unlock()
	if err := s.journal.write(&e); err != nil {
		s.fail(err)
	}
	s.queue(e)
	s.feed.Changed(events.Calls)
}

// queue sees to it that the entry is folded. The journal is locked.
func (s *Store) queue(e entry) {
	if s.journal.entries = append(s.journal.entries, e); len(s.journal.entries) == 1 {
		s.folding.Reset(foldAfter)
	}
}

// fold moves the journal into the database, and gives the owner a notice if it cannot. The store is locked.
func (s *Store) fold() error {
	s.recording.Lock()
	defer s.recording.Unlock()
	s.folding.Stop()
	err := s.commitJournal()
	if s.stuck.Store(err != nil); err != nil {
		s.fail(err)
		return err
	}
	s.tidyIfDue()
	return nil
}

func (s *Store) commitJournal() error {
	if len(s.journal.entries) == 0 && s.journal.size == 0 {
		return nil
	}
	tx, err := s.stage(s.journal.entries)
	if err == nil {
		err = tx.Commit()
	}
	if err != nil {
		return err
	}
	for i := range s.journal.entries {
		s.track(&s.journal.entries[i])
	}
	return s.journal.empty()
}

// stage returns an open transaction that holds the entries.
func (s *Store) stage(entries []entry) (*sql.Tx, error) {
	tx, err := s.writer.Begin()
	if err != nil {
		return nil, err
	}
	insert, update := tx.Stmt(s.insert), tx.Stmt(s.update)
	for _, e := range entries {
		outcome := []any{string(e.Status), e.DurationMs, string(e.Code), e.ExitCode, e.Signal, e.Cwd, e.Message, e.Output, string(e.Outcome())}
		if e.IsOutcome {
			_, err = update.Exec(append(outcome, e.ID)...)
		} else {
			_, err = insert.Exec(append([]any{e.ID, e.StartedAt.UnixMilli(), e.Agent, e.Action, e.CallID, e.DryRun, e.Reason, string(e.Arguments)}, outcome...)...)
		}
		if err != nil {
			_ = tx.Rollback() // SQLite may have done so already.
			return nil, err
		}
	}
	return tx, nil
}

// track notes an entry that the database has taken. The store is locked.
func (s *Store) track(e *entry) {
	if e.IsOutcome {
		delete(s.open, e.ID)
		return
	}
	if e.Status == api.Running {
		s.open[e.ID] = struct{}{}
	}
	if e.Agent != "" {
		s.seen[e.Agent] = e.StartedAt
	}
	s.foldedID = max(s.foldedID, e.ID)
	s.sinceTidy++
}

// view lets read see every line that has been recorded.
func (s *Store) view(read func(db querier, cutoff int64) error) error {
	s.mu.Lock()
	s.tidyIfDue()
	cutoff := s.cutoff()
	if s.fold() != nil {
		// A full disk fails only the commit, so the lines can be shown from a transaction that is then given up.
		s.recording.Lock()
		entries := s.journal.entries
		s.recording.Unlock()
		if tx, err := s.stage(entries); err == nil {
			defer s.mu.Unlock()
			defer tx.Rollback() //nolint:errcheck // Nothing of it was written.
			return read(tx, cutoff)
		}
	}
	s.mu.Unlock()
	return read(s.reader, cutoff)
}

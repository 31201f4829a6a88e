package history

import (
	"errors"
	"math"
	"runtime"
	"time"

	"deskhand/core/events"
)

// MaxBytes bounds the history. Past it the oldest lines go, whatever their age.
const MaxBytes = 1 << 30

const (
	// Upkeep has no timer, so that an idle engine stays asleep. It follows use: after so many lines, or so long.
	tidyLines = 250
	tidyAfter = time.Hour
	// batchLines is how many lines are deleted while the writer is held.
	batchLines = 200
	// sparePages is how much free room the file keeps for new lines.
	sparePages = 2048
)

// SetRetention changes how long lines are kept, at once.
func (s *Store) SetRetention(retention time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retention, s.sinceTidy = retention, tidyLines
	s.tidyIfDue()
}

// tidyIfDue starts the upkeep in the background. The store is locked.
func (s *Store) tidyIfDue() {
	if s.tidying || s.closed || (s.sinceTidy < tidyLines && time.Since(s.tidiedAt) < min(tidyAfter, s.retention)) {
		return
	}
	// The wall clock counts, since time asleep ages the lines too.
	s.tidying, s.sinceTidy, s.tidiedAt = true, 0, time.Now().Round(0)
	cutoff := s.cutoff()
	s.upkeep.Go(func() {
		err := errors.Join(s.expire(cutoff), s.shrink(), s.release(), s.batch(s.saveProgress), s.flush())
		if err != nil && !errors.Is(err, errClosed) {
			s.log.Warn("tidying the history", "error", err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.tidying = false; s.sinceTidy >= tidyLines {
			s.tidyIfDue()
		}
	})
}

// cutoff is the time up to which lines have expired. The store is locked.
func (s *Store) cutoff() int64 { return time.Now().Add(-s.retention).UnixMilli() }

func (s *Store) flush() error {
	_, err := s.flusher.Exec("PRAGMA wal_checkpoint(PASSIVE)")
	return err
}

var errClosed = errors.New("the history is closed")

// batch does one short piece of a long job, and then lets others have the writer.
func (s *Store) batch(work func() error) error {
	defer runtime.Gosched()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	return work()
}

func (s *Store) delete(t table, where string, values ...any) (count int64, err error) {
	err = s.batch(func() error {
		result, err := s.writer.Exec("DELETE FROM "+t.name+" WHERE "+where, values...)
		if err != nil {
			return err
		}
		if count, err = result.RowsAffected(); count == 0 {
			return err
		}
		if t.topic == events.Notifications {
			err = s.countUnread()
		}
		s.feed.Changed(t.topic)
		return err
	})
	return count, err
}

func (s *Store) deleteOldest(t table, cutoff int64) (int64, error) {
	return s.delete(t, "started_at <= ? AND id IN (SELECT id FROM "+t.name+" WHERE "+t.finished+" ORDER BY id LIMIT ?)", cutoff, batchLines)
}

func (s *Store) expire(cutoff int64) error {
	for _, t := range []table{callsTable(), notificationsTable()} {
		for {
			count, err := s.deleteOldest(t, cutoff)
			if err != nil {
				return err
			}
			if count == 0 {
				break
			}
		}
	}
	return nil
}

// shrink deletes the oldest lines of either kind, until the history fits.
func (s *Store) shrink() error {
	for {
		var over, callIsOldest bool
		err := s.batch(func() error {
			return s.writer.QueryRow(`SELECT (page_count - freelist_count) * page_size > ?1,
				coalesce((SELECT started_at FROM calls WHERE `+callsTable().finished+` ORDER BY id LIMIT 1), ?2) <=
				coalesce((SELECT started_at FROM notifications ORDER BY id LIMIT 1), ?2)
				FROM pragma_page_count, pragma_freelist_count, pragma_page_size`, s.maxBytes, int64(math.MaxInt64)).Scan(&over, &callIsOldest)
		})
		if err != nil || !over {
			return err
		}
		t := notificationsTable()
		if callIsOldest {
			t = callsTable()
		}
		if count, err := s.deleteOldest(t, math.MaxInt64); count == 0 {
			return err
		}
	}
}

// release gives the file's free pages back to the system, but for a few to spare.
func (s *Store) release() (err error) {
	for more := true; more && err == nil; {
		err = s.batch(func() error {
			err := s.writer.QueryRow("SELECT freelist_count > ? AND auto_vacuum = 2 FROM pragma_freelist_count, pragma_auto_vacuum", sparePages).Scan(&more)
			if err == nil && more {
				_, err = s.writer.Exec("PRAGMA incremental_vacuum(256)")
			}
			return err
		})
	}
	return err
}

// saveProgress stores what spares the next start a look at every call. The store is locked.
func (s *Store) saveProgress() error {
	settled := s.foldedID
	for id := range s.open {
		settled = min(settled, id-1)
	}
	tx, err := s.writer.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It fails only after the commit.
	if _, err := tx.Exec("UPDATE progress SET settled = ?; DELETE FROM seen", settled); err != nil {
		return err
	}
	for agent, at := range s.seen {
		if _, err := tx.Exec("INSERT INTO seen VALUES (?, ?)", agent, at.UnixMilli()); err != nil {
			return err
		}
	}
	return tx.Commit()
}

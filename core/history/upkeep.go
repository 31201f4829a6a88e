package history

import (
	"context"
	"errors"
	"math"
	"runtime"
	"time"

	"deskhand/core/api"
)

// MaxBytes bounds the history. Past it the oldest lines go, whatever their age.
const MaxBytes = 1 << 30

const (
	// Upkeep has no timer, so that an idle engine stays asleep. It follows use: after so many lines, or so long.
	tidyLines = 1000
	tidyAfter = time.Hour
	// batchLines is how many lines are deleted while calls wait.
	batchLines = 200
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
	cutoff := s.tidiedAt.Add(-s.retention).UnixMilli()
	s.upkeep.Go(func() {
		err := errors.Join(s.expire(cutoff), s.shrink(), s.batch(s.saveProgress))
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

var errClosed = errors.New("the history is closed")

// batch does one short piece of a long job, and then lets waiting calls have the writer.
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
		s.feed.Changed(t.topic)
		return s.countUnread()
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

// shrink deletes the oldest calls, and the notifications of their time, until the history fits.
func (s *Store) shrink() error {
	for {
		var cutoff int64
		over := false
		err := s.batch(func() error {
			return s.writer.QueryRow(`SELECT (page_count - freelist_count) * page_size > ?, coalesce((SELECT started_at FROM calls ORDER BY id LIMIT 1 OFFSET ?), 0)
				FROM pragma_page_count, pragma_freelist_count, pragma_page_size`, s.maxBytes, batchLines).Scan(&over, &cutoff)
		})
		if err != nil || !over {
			return err
		}
		if _, err := s.deleteOldest(notificationsTable(), cutoff); err != nil {
			return err
		}
		if count, err := s.deleteOldest(callsTable(), math.MaxInt64); count == 0 {
			return err
		}
	}
}

// saveProgress stores what spares the next start a look at every call. The store is locked.
func (s *Store) saveProgress() error {
	settled := s.lastID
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

// clear deletes the matching lines that exist now, and then leaves no copy of them on disk.
func (s *Store) clear(ctx context.Context, t table, q api.Query) (total int64, err error) {
	where, values, err := t.filter(q)
	if err != nil {
		return 0, err
	}
	oldest, before, err := t.span(ctx, s.reader, math.MaxInt64)
	for before++; err == nil && before > oldest; before -= batchLines {
		var count int64
		count, err = s.delete(t, where+" AND "+t.finished+" AND id >= ? AND id < ?", append(values, before-batchLines, before)...)
		total += count
	}
	for free := true; err == nil && free; {
		err = s.batch(func() error {
			if _, err := s.writer.Exec("PRAGMA incremental_vacuum(256)"); err != nil {
				return err
			}
			return s.writer.QueryRow("SELECT freelist_count > 0 AND auto_vacuum = 2 FROM pragma_freelist_count, pragma_auto_vacuum").Scan(&free)
		})
	}
	if err == nil {
		err = s.batch(func() error {
			_, err := s.writer.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
			return errors.Join(err, s.saveProgress())
		})
	}
	if err != nil {
		return total, s.explain(err)
	}
	return total, nil
}

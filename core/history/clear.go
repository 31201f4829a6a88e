package history

import (
	"context"
	"errors"
	"fmt"
	"math"

	"deskhand/core/api"
)

// clear deletes the matching lines that exist now, and then leaves no copy of them on disk.
func (s *Store) clear(ctx context.Context, t table, q api.Query) (total int64, err error) {
	where, values, err := t.filter(q)
	if err != nil {
		return 0, err
	}
	if err := s.batch(s.fold); err != nil {
		return 0, s.explain(err)
	}
	oldest, before, err := t.span(ctx, s.reader, math.MaxInt64)
	for before++; err == nil && before > oldest; before -= batchLines {
		var count int64
		count, err = s.delete(t, "id >= ? AND id < ? AND "+t.finished+" AND "+where, append([]any{before - batchLines, before}, values...)...)
		total += count
	}
	if err != nil {
		return total, s.explain(err)
	}
	return total, s.scrub()
}

// scrub writes the file afresh and empties its write-ahead log. Deleting a line zeroes it,
// but not the copies that SQLite left behind when it moved that line from page to page.
func (s *Store) scrub() error {
	var busy bool
	err := s.batch(func() error {
		// After a power cut, a journal that only seemed empty would bring the lines back.
		if err := errors.Join(s.journal.file.Sync(), s.saveProgress()); err != nil {
			return err
		}
		if _, err := s.writer.Exec("VACUUM"); err != nil {
			return err
		}
		// The flusher's one connection is taken in turn, so this never meets a flush under way.
		return s.flusher.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int))
	})
	switch {
	case err != nil:
		return fmt.Errorf("the lines are deleted, but some of their text may still be on the disk: %w, and clear again", s.explain(err))
	case busy:
		return fmt.Errorf("the lines are deleted, but their text is still in %s-wal, because something is reading the history. Let it finish, and clear again", s.path)
	}
	return nil
}

// Package history keeps calls, notifications and the owner's changes in SQLite.
//
// A call is appended to a journal, and makes no commit of its own. The journal is folded into the database in one
// transaction: soon after, before anything else is read or written there, and at the next start after a crash.
package history

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"deskhand/core/api"
	"deskhand/core/events"
)

// Store is the history. One connection writes, and reading never holds it up.
type Store struct {
	path   string
	feed   *events.Feed
	log    *slog.Logger
	reader *sql.DB
	// flusher moves the write-ahead log into the file, so that no call waits for the disk.
	flusher *sql.DB
	upkeep  sync.WaitGroup

	// stuck says that the last fold failed.
	stuck atomic.Bool
	// failing says that the owner has a notice of a failed write, and noticing keeps the two in step.
	noticing sync.Mutex
	failing  bool

	// recording guards the journal and these. It is taken after mu, so that calls go on while that is held for long.
	recording sync.Mutex
	journal   *journal
	folding   *time.Timer
	lastID    int64

	// mu guards the writer and all that follows.
	mu             sync.Mutex
	writer         *sql.DB
	insert, update *sql.Stmt
	foldedID       int64
	// open holds the ids of the lines that the database has as running.
	open      map[int64]struct{}
	closed    bool
	seen      map[string]time.Time
	unread    int
	retention time.Duration
	maxBytes  int64
	// sinceTidy counts the lines added since tidiedAt.
	sinceTidy int
	tidiedAt  time.Time
	tidying   bool
}

// Open opens or creates the database, and marks the calls that a crash cut short.
// A file that is damaged or too new is left untouched.
func Open(path string, retention time.Duration, feed *events.Feed, log *slog.Logger) (*Store, error) {
	s := &Store{path: path, feed: feed, log: log, retention: retention, maxBytes: MaxBytes, open: map[int64]struct{}{}, seen: map[string]time.Time{}}
	s.folding = time.AfterFunc(foldAfter, func() { _ = s.batch(s.fold) }) // The owner has a notice of a failure.
	s.folding.Stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.connect(); err != nil {
		s.disconnect()
		return nil, err
	}
	s.tidyIfDue()
	return s, nil
}

// Close writes what is pending and closes the database.
func (s *Store) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.upkeep.Wait()

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := errors.Join(s.fold(), s.saveProgress()); err != nil {
		s.log.Warn("closing the history", "error", err)
	}
	s.disconnect()
}

func (s *Store) disconnect() {
	// The writer goes last, since the last connection folds the write-ahead log into the file.
	for _, db := range []*sql.DB{s.reader, s.flusher, s.writer} {
		if db != nil {
			_ = db.Close() // All that was committed is safe in the log.
		}
	}
	if s.journal != nil {
		_ = s.journal.file.Close()
	}
}

// wrote announces a write or explains its failure, and keeps the owner's notice in step.
func (s *Store) wrote(topic events.Topic, err error) error {
	if err != nil {
		s.fail(err)
		return s.explain(err)
	}
	s.noticing.Lock()
	defer s.noticing.Unlock()
	if s.failing && !s.stuck.Load() {
		s.failing = false
		s.feed.Notice(api.HistoryFailing, "")
	}
	s.feed.Changed(topic)
	return nil
}

func (s *Store) fail(err error) {
	s.noticing.Lock()
	defer s.noticing.Unlock()
	if !s.failing {
		s.failing, err = true, s.explain(err)
		s.log.Error("the history cannot be written", "error", err)
		s.feed.Notice(api.HistoryFailing, "Calls are refused while they cannot be recorded: "+err.Error()+".")
	}
}

// explain names the file and the way out.
func (s *Store) explain(err error) error {
	if damaged(err) || errors.Is(err, errDamaged) {
		return fmt.Errorf("%s is damaged (%w). Quit Deskhand, and move the file away with its -wal, -shm and -recent files to start a new history", s.path, err)
	}
	return fmt.Errorf("%s cannot be used (%w). Free some space, or make the file and its folder writable", s.path, err)
}

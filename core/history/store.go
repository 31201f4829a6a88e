// Package history keeps calls, notifications and the owner's changes in SQLite.
package history

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync"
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

	// mu guards the writer and all that follows.
	mu             sync.Mutex
	writer         *sql.DB
	insert, update *sql.Stmt
	lastID         int64
	// open holds the ids of the lines that are stored as running, and unwritten the outcomes that could not be stored yet.
	open      map[int64]struct{}
	unwritten map[int64]*api.Call
	failing   bool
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
	s := &Store{path: path, feed: feed, log: log, retention: retention, maxBytes: MaxBytes,
		open: map[int64]struct{}{}, unwritten: map[int64]*api.Call{}}
	if err := s.connect(); err != nil {
		s.disconnect()
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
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
	s.retryOutcomes()
	if err := s.saveProgress(); err != nil {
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
}

// wrote explains a failed write, and keeps the owner's notice in step. The store is locked.
func (s *Store) wrote(topic events.Topic, err error) error {
	if err != nil {
		err = s.explain(err)
		if !s.failing {
			s.log.Error("the history cannot be written", "error", err)
			s.feed.Notice(api.HistoryFailing, "Calls are refused while they cannot be recorded: "+err.Error()+".")
		}
		s.failing = true
		return err
	}
	if s.failing {
		s.failing = false
		s.feed.Notice(api.HistoryFailing, "")
	}
	s.retryOutcomes()
	s.feed.Changed(topic)
	return nil
}

// explain names the file and the way out.
func (s *Store) explain(err error) error {
	if damaged(err) || errors.Is(err, errDamaged) {
		return fmt.Errorf("%s is damaged (%w). Quit Deskhand, and move the file away with its -wal and -shm files to start a new history", s.path, err)
	}
	return fmt.Errorf("%s cannot be used (%w). Free some space, or make the file and its folder writable", s.path, err)
}

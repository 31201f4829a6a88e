package history

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// migrations leads from each schema version to the next. A released entry never changes.
//
// The calls table has no index, so that new calls go on one page. In its place, progress.settled is an id
// up to which no call is running, and listings walk the ids backwards.
func migrations() []string {
	return []string{`
CREATE TABLE calls (
	id INTEGER PRIMARY KEY, started_at INTEGER NOT NULL, agent TEXT NOT NULL, outcome TEXT NOT NULL, status TEXT NOT NULL,
	action TEXT NOT NULL, call_id TEXT NOT NULL, dry_run INTEGER NOT NULL, duration_ms INTEGER NOT NULL,
	code TEXT NOT NULL, exit_code INTEGER, signal TEXT NOT NULL, cwd TEXT NOT NULL,
	reason TEXT NOT NULL, message TEXT NOT NULL, arguments TEXT NOT NULL, output TEXT NOT NULL
);
CREATE TABLE notifications (
	id INTEGER PRIMARY KEY AUTOINCREMENT, started_at INTEGER NOT NULL, agent TEXT NOT NULL,
	shown INTEGER NOT NULL, read INTEGER NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL
);
CREATE INDEX unread ON notifications (id) WHERE NOT read;
CREATE TABLE seen (agent TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE progress (settled INTEGER NOT NULL);
INSERT INTO progress VALUES (0);
`}
}

// Version is the schema that this program writes.
func Version() int { return len(migrations()) }

var errDamaged = errors.New("it is not a sound Deskhand history")

func damaged(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	// The statements are fixed, so a plain error means that a table or a column is missing.
	return ok && slices.Contains([]int{sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}, failure.Code()&0xff)
}

func (s *Store) dial(options string, connections int) (*sql.DB, error) {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(s.path), "/")
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(2000)&" + options}).String())
	if err == nil {
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(1)
	}
	return db, err
}

func (s *Store) connect() error {
	if info, err := os.Stat(s.path); err == nil && info.Mode()&0o200 == 0 { // This binds root too.
		return fmt.Errorf("%s is read-only, and was left untouched. Make it writable, or move it away to start a new history", s.path)
	}
	if err := registerHolds(); err != nil {
		return err
	}
	// SQLite gives its side files the mode of the database, so creating that makes them all private.
	file, err := os.OpenFile(s.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return s.explain(err)
	}
	info, err := file.Stat()
	if err = errors.Join(err, file.Close()); err != nil {
		return s.explain(err)
	}
	if s.reader, err = s.dial("mode=ro", 4); err != nil {
		return s.explain(err)
	}
	version := 0
	if info.Size() > 0 {
		if version, err = s.inspect(info.Size()); err != nil {
			return s.explain(err)
		}
	}
	if version > Version() {
		return fmt.Errorf("%s is from a newer Deskhand (schema %d; this one reads %d), and was left untouched. Upgrade Deskhand, or move the file away with its -wal, -shm and -recent files to start a new history",
			s.path, version, Version())
	}
	if err := s.startWriter(version, info.Size() == 0); err != nil {
		return s.explain(err)
	}
	return nil
}

const checkedBytes = 4 << 20

// inspect returns the schema version, through a connection that cannot change the file.
// A small file is checked whole. A large one would delay each start, so only its ends are.
func (s *Store) inspect(size int64) (version int, err error) {
	var tables int
	if err := s.reader.QueryRow("SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version").Scan(&version, &tables); err != nil {
		return 0, err
	}
	if version > Version() || (version == 0 && tables == 0) {
		return version, nil
	}
	check := "PRAGMA quick_check(1)"
	if size > checkedBytes {
		check = "SELECT 'ok' WHERE coalesce((SELECT min(id) FROM calls) <= (SELECT max(id) FROM calls), 1)"
	}
	var verdict string
	if err := s.reader.QueryRow(check).Scan(&verdict); err != nil || verdict != "ok" || version <= 0 {
		return 0, errors.Join(errDamaged, err)
	}
	return version, nil
}

func (s *Store) startWriter(version int, empty bool) (err error) {
	// The writer flushes the log itself only if its work leaves the flusher no gap in which to finish.
	options := "_pragma=synchronous(NORMAL)&_pragma=secure_delete(ON)&_pragma=wal_autocheckpoint(2000)&_pragma=journal_size_limit(10000000)"
	if s.flusher, err = s.dial(options, 1); err != nil {
		return err
	}
	if s.writer, err = s.dial(options, 1); err != nil {
		return err
	}
	if empty {
		// There is nothing to lose yet, so the first start does not wait for the disk.
		if _, err := s.writer.Exec("PRAGMA synchronous=OFF; PRAGMA journal_mode=OFF; PRAGMA auto_vacuum=INCREMENTAL"); err != nil {
			return err
		}
	}
	if _, err := s.writer.Exec("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"); err != nil {
		return err
	}
	for i, migration := range migrations()[version:] {
		if _, err := s.writer.Exec(fmt.Sprintf("BEGIN; %s; PRAGMA user_version=%d; COMMIT", migration, version+i+1)); err != nil {
			return err
		}
	}
	if s.insert, err = s.writer.Prepare(insertCall); err != nil {
		return err
	}
	if s.update, err = s.writer.Prepare(updateCall); err != nil {
		return err
	}
	return s.resume()
}

// resume picks up where the last engine stopped.
func (s *Store) resume() (err error) {
	if s.journal, err = openJournal(s.path + JournalSuffix); err != nil {
		return err
	}
	if err := s.commitJournal(); err != nil {
		return err
	}
	if _, err := s.writer.Exec(interruptCalls); err != nil {
		return err
	}
	clear(s.open)
	err = s.writer.QueryRow(`SELECT max(settled, coalesce((SELECT max(id) FROM calls), 0)), (SELECT count(*) FROM notifications WHERE NOT read) FROM progress`).
		Scan(&s.lastID, &s.unread)
	if err != nil {
		return err
	}
	s.foldedID = s.lastID
	rows, err := s.writer.Query(`SELECT agent, max(at) FROM (SELECT agent, at FROM seen
		UNION ALL SELECT agent, started_at FROM calls WHERE id > (SELECT settled FROM progress) AND agent != '') GROUP BY agent`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var agent string
		var at int64
		if err := rows.Scan(&agent, &at); err != nil {
			return err
		}
		s.seen[agent] = time.UnixMilli(at)
	}
	return rows.Err()
}

package history

import (
	"bytes"
	"database/sql"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"deskhand/core/api"
)

func notices(s *Store) []api.Notice {
	var status api.Status
	s.feed.Fill(&status)
	return status.Notices
}

// journalOf returns the journal of work, of which nothing has reached the database.
func journalOf(t testing.TB, work func(*Store)) []byte {
	s := open(t, newPath(t))
	s.mu.Lock()
	defer s.mu.Unlock()
	work(s)
	data, err := os.ReadFile(s.path + JournalSuffix)
	must(t, err)
	return data
}

func openWithJournal(t testing.TB, path string, journal []byte) *Store {
	must(t, os.WriteFile(path+JournalSuffix, journal, 0o600))
	return open(t, path)
}

func finish(s *Store, c api.Call, output string) {
	c.Status, c.ExitCode, c.Output = api.Success, new(0), output
	s.Update(c)
}

func TestJournalCutAnywhereGivesItsWholeLines(t *testing.T) {
	journal := journalOf(t, func(s *Store) {
		for range 3 {
			finish(s, add(t, s, api.Call{Agent: "a", Status: api.Running, Arguments: []byte("{\n\"a\": \"\\n\"}")}), "one\ntwo 完")
		}
	})
	rapid.Check(t, func(r *rapid.T) {
		kept := journal[:rapid.IntRange(0, len(journal)).Draw(r, "cut")]
		s := openWithJournal(t, newPath(t), append(bytes.Clone(kept), make([]byte, rapid.IntRange(0, 3).Draw(r, "zeros"))...))
		defer s.Close()
		lines := bytes.Count(kept, []byte("\n"))
		finished := calls(r, s, api.Query{Outcome: api.Succeeded, Search: "two 完"})
		cut := calls(r, s, api.Query{Search: "Deskhand ended"})
		if next := add(r, s, api.Call{}); len(finished) != lines/2 || len(cut) != lines%2 || next.ID != int64(lines+1)/2+1 {
			r.Fatalf("%d lines gave %+v and %+v, and then the id %d", lines, finished, cut, next.ID)
		}
	})
}

func TestJournalThatWasFoldedAlreadyChangesNothing(t *testing.T) {
	journal := journalOf(t, func(s *Store) { finish(s, add(t, s, api.Call{Status: api.Running}), "done") })
	path := newPath(t)
	for range 2 {
		s := openWithJournal(t, path, journal)
		wantIDs(t, s, api.Query{}, 1)
		wantIDs(t, s, api.Query{Outcome: api.Succeeded, Search: "done"}, 1)
		if s.Close(); fileSize(t, path+JournalSuffix) != 0 {
			t.Error("the journal was not emptied")
		}
	}
}

func TestDatabaseCatchesUpUnasked(t *testing.T) {
	s := open(t, newPath(t))
	for want := int64(1); want <= 2; want++ {
		add(t, s, api.Call{})
		for giveUp := time.Now().Add(time.Minute); stored(t, s, "calls") != want; time.Sleep(foldAfter / 10) {
			if time.Now().After(giveUp) {
				t.Fatalf("line %d is not in the database", want)
			}
		}
	}
}

func TestJournalIsBounded(t *testing.T) {
	s := open(t, newPath(t))
	const lineBytes = 100 << 10
	for range 3 * journalBytes / lineBytes {
		add(t, s, api.Call{Output: strings.Repeat("x", lineBytes)})
		if size := fileSize(t, s.path+JournalSuffix); size > journalBytes+2*lineBytes {
			t.Fatalf("it has %d bytes", size)
		}
	}
}

func TestOutcomeDoesNotBringBackAClearedLine(t *testing.T) {
	s := open(t, newPath(t))
	job := add(t, s, api.Call{})
	_, err := s.ClearCalls(t.Context(), api.Query{})
	must(t, err)
	finish(s, job, "late")
	wantIDs(t, open(t, crash(t, s)), api.Query{})
	wantIDs(t, s, api.Query{})
}

func TestCallsAreRefusedWhileTheDatabaseTakesNoLines(t *testing.T) {
	t.Parallel()
	limit := func(t *testing.T, s *Store, pages string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		_, err := s.writer.Exec("PRAGMA max_page_count=" + pages)
		must(t, err)
	}
	for name, block := range map[string]func(*testing.T, *Store) (free func()){
		"full": func(t *testing.T, s *Store) func() {
			limit(t, s, "1") // That is, no more than it has.
			return func() { limit(t, s, "100000") }
		},
		"locked": func(t *testing.T, s *Store) func() {
			db, err := sql.Open("sqlite", s.path+"?_txlock=immediate")
			must(t, err)
			tx, err := db.Begin()
			must(t, err)
			return func() { must(t, tx.Rollback()); must(t, db.Close()) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := open(t, newPath(t))
			free := block(t, s)
			c := add(t, s, api.Call{Status: api.Running})
			finish(s, c, strings.Repeat("x", 20_000))
			if s.batch(s.fold) == nil {
				t.Fatal("the database took the lines")
			}
			if err := s.Add(new(c)); err == nil || !strings.Contains(err.Error(), s.path) || len(notices(s)) != 1 {
				t.Fatalf("got %v, and the notices %v", err, notices(s))
			}
			if _ = s.MarkRead(1); len(notices(s)) != 1 {
				t.Error("a write that needs no room took the notice back")
			}
			wantIDs(t, open(t, crash(t, s)), api.Query{Outcome: api.Succeeded}, c.ID)

			free()
			if must(t, s.MarkRead(1)); stored(t, s, "calls") != 1 || len(notices(s)) != 0 {
				t.Errorf("the next write left the lines waiting, or the notices %v", notices(s))
			}
			next := add(t, s, api.Call{})
			wantIDs(t, s, api.Query{Outcome: api.Succeeded}, next.ID, c.ID)
		})
	}
}

func TestOutcomeThatTheJournalCannotTakeReachesTheDatabase(t *testing.T) {
	s := open(t, newPath(t))
	c := add(t, s, api.Call{Status: api.Running})
	s.mu.Lock()
	file := s.journal.file
	s.journal.file = nil
	finish(s, c, "done")
	if err := s.Add(new(c)); err == nil || len(notices(s)) != 1 {
		t.Errorf("got %v, and the notices %v", err, notices(s))
	}
	s.journal.file = file
	s.mu.Unlock()
	wantIDs(t, s, api.Query{Outcome: api.Succeeded}, c.ID)
}

func FuzzJournal(f *testing.F) {
	f.Add(journalOf(f, func(s *Store) {
		finish(s, add(f, s, api.Call{Agent: "a", Status: api.Running}), "done")
		add(f, s, api.Call{Status: api.Running})
	}))
	f.Fuzz(func(t *testing.T, journal []byte) {
		s := openWithJournal(t, newPath(t), journal)
		wantIDs(t, s, api.Query{Outcome: api.Unfinished})
		next := add(t, s, api.Call{Output: "the newest"})
		if page, err := s.Calls(t.Context(), api.Query{Limit: 1}); err != nil || len(page.Items) != 1 || page.Items[0].ID != next.ID {
			t.Errorf("got %+v, %v", page, err)
		}
	})
}

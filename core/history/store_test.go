package history

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/core/api"
)

func runSQL(t testing.TB, path, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	defer db.Close()
	_, err = db.Exec(statements)
	must(t, err)
}

// crash returns the path of a copy of the files as they are now.
func crash(t testing.TB, s *Store) string {
	t.Helper()
	pause(s)
	defer s.mu.Unlock()
	path := newPath(t)
	for _, suffix := range []string{"", "-wal", JournalSuffix} {
		data, err := os.ReadFile(s.path + suffix)
		must(t, err)
		must(t, os.WriteFile(path+suffix, data, 0o600))
	}
	return path
}

func TestCallsCutShortAreInterruptedHoweverOld(t *testing.T) {
	s := open(t, newPath(t))
	early := add(t, s, api.Call{Status: api.Running})
	for range tidyLines + 10 {
		add(t, s, api.Call{})
	}
	catchUp(t, s)
	late := add(t, s, api.Call{Agent: "a", Status: api.Running})

	s = open(t, crash(t, s))
	wantIDs(t, s, api.Query{Outcome: api.Unfinished})
	cut := calls(t, s, api.Query{Outcome: api.WentWrong})
	if len(cut) != 2 || cut[0].ID != late.ID || cut[1].ID != early.ID || cut[0].Status != api.Interrupted || !s.LastSeen("a").Equal(late.StartedAt) {
		t.Errorf("got %+v, last seen at %v", cut, s.LastSeen("a"))
	}
}

func TestFileCutShortAtItsCreationOpens(t *testing.T) {
	for _, done := range []string{"SELECT 1", "PRAGMA auto_vacuum=INCREMENTAL", "PRAGMA auto_vacuum=INCREMENTAL; PRAGMA journal_mode=WAL"} {
		path := newPath(t)
		runSQL(t, path, done)
		s := open(t, path)
		wantIDs(t, s, api.Query{}, add(t, s, api.Call{}).ID)
	}
}

func TestPathMayHoldWhatAURLWouldEscape(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b#c%41&d=é")
	must(t, os.Mkdir(dir, 0o700))
	s := open(t, filepath.Join(dir, "history.db"))
	if add(t, s, api.Call{Output: "it-is-here"}); !onDisk(t, s, "it-is-here") {
		t.Error("the history is somewhere else")
	}
}

func TestUnsoundFileIsRefusedAndUntouched(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			data, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, change(data), 0o600))
		}
	}
	execute := func(statements string) func(*testing.T, string) {
		return func(t *testing.T, path string) { runSQL(t, path, statements) }
	}
	half := rewrite(func(b []byte) []byte { return b[:len(b)/2] })
	for name, c := range map[string]struct {
		bytes int
		spoil func(*testing.T, string)
		want  string
	}{
		"text":              {0, rewrite(func([]byte) []byte { return []byte("not a database, but long enough to be taken for one") }), "damaged"},
		"cut in half":       {100_000, half, "damaged"},
		"large cut in half": {2*checkedBytes + 1<<20, half, "damaged"},
		"page zeroed":       {100_000, rewrite(func(b []byte) []byte { clear(b[10*4096:][:4096]); return b }), "damaged"},
		"another program's": {0, execute("DROP TABLE calls; PRAGMA user_version=0"), "damaged"},
		"table missing":     {0, execute("DROP TABLE progress"), "damaged"},
		"newer":             {0, execute("PRAGMA user_version=1000"), "newer Deskhand"},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, newPath(t))
			add(t, s, api.Call{Output: strings.Repeat("x", c.bytes)})
			s.Close()
			c.spoil(t, s.path)
			before, err := os.ReadFile(s.path)
			must(t, err)
			if _, err = tryOpen(s.path); err == nil || !strings.HasPrefix(err.Error(), s.path) || !strings.Contains(strings.TrimPrefix(err.Error(), s.path), c.want) {
				t.Errorf("got %v", err)
			}
			if after, _ := os.ReadFile(s.path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

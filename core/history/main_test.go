package history

import (
	"flag"
	"log/slog"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"go.uber.org/goleak"

	"deskhand/core/api"
	"deskhand/core/events"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	goleak.VerifyTestMain(m)
}

const year = 365 * 24 * time.Hour

// failer is a testing.TB or a *rapid.T.
type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "history.db") }

func tryOpen(path string) (*Store, error) {
	return Open(path, year, &events.Feed{}, slog.New(slog.DiscardHandler))
}

// open returns a store whose first upkeep is over.
func open(t testing.TB, path string) *Store {
	t.Helper()
	s, err := tryOpen(path)
	must(t, err)
	t.Cleanup(s.Close)
	s.upkeep.Wait()
	return s
}

// add stores a line, which is a success of now unless it says otherwise.
func add(t failer, s *Store, c api.Call) api.Call {
	t.Helper()
	if c.Status == "" {
		c.Status = api.Success
	}
	if c.Arguments == nil {
		c.Arguments = []byte("{}")
	}
	if c.StartedAt.IsZero() {
		c.StartedAt = time.UnixMilli(time.Now().UnixMilli())
	}
	must(t, s.Add(&c))
	return c
}

// pause locks the store at a moment when no upkeep is under way.
func pause(s *Store) {
	for s.mu.Lock(); s.tidying; s.mu.Lock() {
		s.mu.Unlock()
		runtime.Gosched()
	}
}

// catchUp returns once the database has every line, and the upkeep that this brought on is over.
func catchUp(t failer, s *Store) {
	t.Helper()
	must(t, s.batch(s.fold))
	pause(s)
	s.mu.Unlock()
}

// multiply copies the calls that there are, in turn, until there are count. It is far quicker than adding them.
func multiply(t testing.TB, s *Store, count int64) {
	t.Helper()
	catchUp(t, s)
	s.mu.Lock()
	defer s.mu.Unlock()
	columns := callColumns[len("id, "):] + ", outcome"
	for s.lastID < count {
		more := min(s.lastID, count-s.lastID)
		_, err := s.writer.Exec("INSERT INTO calls ("+columns+") SELECT "+columns+" FROM calls WHERE id <= ?", more)
		must(t, err)
		s.lastID += more
	}
	s.foldedID = s.lastID
}

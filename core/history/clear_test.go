package history

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/core/api"
)

func onDisk(t testing.TB, s *Store, text string) bool {
	t.Helper()
	paths, err := filepath.Glob(s.path + "*")
	must(t, err)
	for _, path := range paths {
		if strings.HasSuffix(path, "-shm") { // It holds no text, and Windows does not let it be read.
			continue
		}
		data, err := os.ReadFile(path)
		if must(t, err); bytes.Contains(data, []byte(text)) {
			return true
		}
	}
	return false
}

// Outcomes of many lengths, written late, make SQLite move lines between pages, and each move could leave a copy.
func TestClearLeavesNoCopyOnDisk(t *testing.T) {
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 1))
		s := open(t, newPath(t))
		words := []string{"alpha-text", "beta-text", "gamma-text"}
		var running []api.Call
		for i := range 600 {
			word := words[random.IntN(len(words))]
			running = append(running, add(t, s, api.Call{Status: api.Running, Reason: word}))
			for len(running) > 8 || (i == 599 && len(running) > 0) {
				n := random.IntN(len(running))
				c := running[n]
				c.Status, c.Output = api.Success, strings.Repeat(c.Reason, random.IntN(1<<random.IntN(10)))
				s.Update(c)
				running = append(running[:n], running[n+1:]...)
			}
		}
		for i, word := range words {
			want := len(calls(t, s, api.Query{Search: word}))
			if !onDisk(t, s, word) {
				t.Fatalf("%s is gone before its turn", word)
			}
			q := api.Query{Search: word}
			if i == len(words)-1 {
				q = api.Query{}
			}
			if count, err := s.ClearCalls(t.Context(), q); err != nil || count != int64(want) || onDisk(t, s, word) {
				t.Errorf("seed %d: cleared %d of %d, %v; %s is on disk: %v", seed, count, want, err, word, onDisk(t, s, word))
			}
		}
		if size := fileSize(t, s.path); size > 1<<16 {
			t.Errorf("an empty history has %d bytes", size)
		}
	}
}

func TestClearSparesRunningCallsAndNeverReusesAnID(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	running, other := add(t, s, api.Call{Agent: "a", Status: api.Running}), add(t, s, api.Call{Agent: "b"})
	last := add(t, s, api.Call{Agent: "a"})
	if count, err := s.ClearCalls(t.Context(), api.Query{Agent: "a"}); count != 1 {
		t.Errorf("cleared %d, %v", count, err)
	}
	wantIDs(t, s, api.Query{}, other.ID, running.ID)
	running.Status = api.Success
	s.Update(running)
	s.Close()
	if next := add(t, open(t, path), api.Call{}); next.ID <= last.ID {
		t.Errorf("the id %d is used again", next.ID)
	}
}

func TestClearSaysSoIfAReaderKeepsTheTextOnDisk(t *testing.T) {
	t.Parallel()
	s := open(t, newPath(t))
	add(t, s, api.Call{Output: "private-text"})
	catchUp(t, s)
	rows, err := s.reader.Query("SELECT id FROM calls")
	must(t, err)
	if _, err := s.ClearCalls(t.Context(), api.Query{}); err == nil || !strings.Contains(err.Error(), "clear again") {
		t.Errorf("got %v", err)
	}
	must(t, rows.Err())
	must(t, rows.Close())
	if _, err := s.ClearCalls(t.Context(), api.Query{}); err != nil || onDisk(t, s, "private-text") {
		t.Errorf("the text is still there: %v", err)
	}
}

package history

import (
	"os"
	"strings"
	"testing"
	"time"

	"deskhand/core/api"
)

// stored counts the lines in the file, shown or not.
func stored(t testing.TB, s *Store, table string) (count int64) {
	t.Helper()
	must(t, s.reader.QueryRow("SELECT count(*) FROM "+table).Scan(&count))
	return count
}

func tidy(t testing.TB, s *Store, retention time.Duration) {
	catchUp(t, s)
	s.SetRetention(retention)
	catchUp(t, s)
}

func fileSize(t testing.TB, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info.Size()
}

func TestOldLinesExpireUnlessTheyAreRunning(t *testing.T) {
	s := open(t, newPath(t))
	old := time.Now().Add(-48 * time.Hour)
	add(t, s, api.Call{StartedAt: old})
	multiply(t, s, 3*batchLines)
	running, recent := add(t, s, api.Call{StartedAt: old, Status: api.Running}), add(t, s, api.Call{})
	_, err := s.AddNotification("a", "old", "")
	must(t, err)
	_, err = s.writer.Exec("UPDATE notifications SET started_at = ?", old.UnixMilli())
	must(t, err)
	_, err = s.AddNotification("a", "recent", "")
	must(t, err)

	s.SetRetention(24 * time.Hour)
	wantIDs(t, s, api.Query{}, recent.ID, running.ID)
	catchUp(t, s)
	if calls, notifications := stored(t, s, "calls"), stored(t, s, "notifications"); calls != 2 || notifications != 1 || s.Unread() != 1 {
		t.Errorf("%d calls and %d notifications are left, %d of them unread", calls, notifications, s.Unread())
	}
}

func TestCallsAreRecordedWhileMuchExpires(t *testing.T) {
	// On a busy computer the upkeep can be over before the test has had a turn, so it has several tries.
	for range 20 {
		s := open(t, newPath(t))
		const old = 25 * batchLines
		add(t, s, api.Call{StartedAt: time.Now().Add(-48 * time.Hour)})
		multiply(t, s, old)

		s.SetRetention(time.Hour)
		var added, meanwhile int64
		for left := int64(old); left > 0; added++ {
			add(t, s, api.Call{})
			must(t, s.batch(s.fold))
			must(t, s.reader.QueryRow("SELECT ? + 1 - min(id) FROM calls", old).Scan(&left))
			if left > 0 && left < old {
				meanwhile++
			}
		}
		if catchUp(t, s); stored(t, s, "calls") != added {
			t.Fatalf("%d of %d new calls are left", stored(t, s, "calls"), added)
		}
		if meanwhile > 1 {
			return
		}
	}
	t.Error("calls wait until the upkeep is over")
}

func TestFileShrinksWhenLinesExpire(t *testing.T) {
	s := open(t, newPath(t))
	const spare = sparePages * 4096
	add(t, s, api.Call{StartedAt: time.Now().Add(-48 * time.Hour), Output: strings.Repeat("x", spare+2<<20)})
	tidy(t, s, time.Hour)
	if s.Close(); fileSize(t, s.path) > spare+1<<16 {
		t.Errorf("the file still has %d bytes", fileSize(t, s.path))
	}
}

func TestSizeIsBoundedByUseAlone(t *testing.T) {
	s := open(t, newPath(t))
	s.maxBytes = 1 << 20
	running := add(t, s, api.Call{Status: api.Running})
	for range 6*tidyLines - 1 {
		add(t, s, api.Call{Output: strings.Repeat("x", 1800)})
		catchUp(t, s)
	}
	left := ids(calls(t, s, api.Query{}))
	if n := len(left); n < 300 || n*1800 > 1<<20 || left[0] != s.lastID || left[n-2] != s.lastID-int64(n-2) || left[n-1] != running.ID {
		t.Errorf("the running call and the newest that fit should be left, and these are: %v", left)
	}
}

func TestOldNotificationsMakeRoomBeforeNewerCalls(t *testing.T) {
	s := open(t, newPath(t))
	s.maxBytes = 1 << 20
	for range 2 * batchLines {
		_, err := s.AddNotification("a", "", strings.Repeat("x", 3500))
		must(t, err)
	}
	c := add(t, s, api.Call{StartedAt: time.Now().Add(time.Second)})
	tidy(t, s, year)
	if wantIDs(t, s, api.Query{}, c.ID); stored(t, s, "notifications") != batchLines {
		t.Errorf("%d notifications are left", stored(t, s, "notifications"))
	}
}

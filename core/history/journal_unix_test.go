//go:build unix

package history

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"deskhand/core/api"
)

func TestWriteThatFailsPartWayLeavesNoText(t *testing.T) {
	s := open(t, newPath(t))
	var limit unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 4096, Max: limit.Max}))
	err := s.Add(&api.Call{Reason: strings.Repeat("private-text", 1000)})
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &limit))
	if err == nil || onDisk(t, s, "private-text") {
		t.Errorf("got %v; the text is on disk: %v", err, onDisk(t, s, "private-text"))
	}
}

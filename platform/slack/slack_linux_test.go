package slack_test

import (
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"deskhand/platform/slack"
)

func own() int {
	late, _ := unix.PrctlRetInt(unix.PR_GET_TIMERSLACK, 0, 0, 0, 0)
	return late
}

func TestOtherThreadsAreWidenedAndChildrenAreNot(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	other := make(chan int)
	go func() {
		runtime.LockOSThread()
		other <- own()
		<-other
		other <- own()
	}()
	original := <-other

	slack.Widen(7 * time.Millisecond)
	other <- 0
	if got := <-other; got != 7_000_000 {
		t.Errorf("a thread that was there before has %d ns", got)
	}

	var out strings.Builder
	cmd := exec.Command("cat", "/proc/self/timerslack_ns")
	cmd.Stdout = &out
	if err := slack.Start(cmd); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil || out.String() != strconv.Itoa(original)+"\n" {
		t.Errorf("the child has %q ns, want %d: %v", out.String(), original, err)
	}
}

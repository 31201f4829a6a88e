package errand

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"deskhand/platform"
	"deskhand/platform/self"
)

func job(limit time.Duration) Errand[string] {
	return Errand[string]{Name: "test", Limit: limit, Do: func(request string) (string, error) {
		switch request {
		case "fail":
			return "", errors.New("it failed")
		case "unavailable":
			return "", &platform.UnavailableError{Reason: "No.", Remedy: "Wait."}
		case "panic":
			panic(request)
		case "hang":
			time.Sleep(time.Hour)
		}
		return request + os.Getenv("GREETING"), nil
	}}
}

func TestMain(m *testing.M) {
	self.Dispatch(job(time.Minute).Mode())
	m.Run()
}

func TestTheChildsAnswerComesBack(t *testing.T) {
	patient, long := job(time.Minute), strings.Repeat("é\n", 100_000)
	if got, err := patient.Run(t.Context(), append(os.Environ(), "GREETING=hi"), long); got != long+"hi" || err != nil {
		t.Errorf("got %d bytes and %v", len(got), err)
	}
	for request, want := range map[string]string{"fail": "it failed", "unavailable": "No. Wait.", "panic": "without an answer"} {
		_, err := patient.Run(t.Context(), os.Environ(), request)
		if err == nil || !strings.Contains(err.Error(), want) || errors.As(err, new(*platform.UnavailableError)) != (request == "unavailable") {
			t.Errorf("%s gave %v", request, err)
		}
	}
}

func TestAChildThatHangsIsEnded(t *testing.T) {
	if _, err := job(50*time.Millisecond).Run(t.Context(), os.Environ(), "hang"); !errors.Is(err, ErrLate) {
		t.Errorf("at the limit: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := job(time.Minute).Run(ctx, os.Environ(), "hang"); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
}

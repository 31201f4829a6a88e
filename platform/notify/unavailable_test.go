//go:build linux || windows

package notify

import (
	"errors"
	"strings"
	"testing"

	"deskhand/platform"
)

func wantUnavailable(t *testing.T, err error, reason string) {
	t.Helper()
	if !errors.As(err, new(*platform.UnavailableError)) || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want it unavailable with %q", err, reason)
	}
}

//go:build wide && linux

package notify

import (
	"testing"

	"deskhand/test/wine"
)

func TestWideWindows(t *testing.T) { wine.GoTest(t, "deskhand/platform/notify") }

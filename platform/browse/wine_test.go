//go:build wide && linux

package browse

import (
	"testing"

	"deskhand/test/wine"
)

func TestWideWindows(t *testing.T) { wine.GoTest(t, "deskhand/platform/browse") }

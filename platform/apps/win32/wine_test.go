//go:build wide && linux

package win32

import (
	"testing"

	"deskhand/test/wine"
)

func TestWideWindows(t *testing.T) { wine.GoTest(t, "deskhand/platform/apps/win32") }

//go:build wide && linux

package files_test

import (
	"testing"

	"deskhand/test/wine"
)

func TestWideWindows(t *testing.T) { wine.GoTest(t, "deskhand/core/files") }

//go:build wide && linux

package proc_test

import (
	"testing"

	"deskhand/test/wine"
)

func TestWideUnderWine(t *testing.T) { wine.GoTest(t, "deskhand/platform/proc") }

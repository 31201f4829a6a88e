//go:build wide && linux

package userenv_test

import (
	"testing"

	"deskhand/test/wine"
)

func TestWideUnderWine(t *testing.T) { wine.GoTest(t, "deskhand/platform/userenv") }

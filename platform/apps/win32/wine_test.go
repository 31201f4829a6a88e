//go:build wide && linux

package win32

import (
	"testing"

	"deskhand/test/wine"
)

func TestWideWindows(t *testing.T) { wine.GoTest(t, "deskhand/platform/apps/win32") }

// BenchmarkWine prints the figures of this package's Windows benchmarks. Its own means nothing.
func BenchmarkWine(b *testing.B) {
	wine.GoTest(b, "deskhand/platform/apps/win32", "-test.run=^$", "-test.bench=.", "-test.benchtime=30x")
}

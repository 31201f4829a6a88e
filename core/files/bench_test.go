//go:build unix

package files_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"deskhand/core/files"
)

// The glob and find take turns, so that their ratio holds on a busy machine too.
func BenchmarkGlobOver100000Files(b *testing.B) {
	for _, perFolder := range []int{10, 100, 100_000} {
		b.Run(fmt.Sprint(perFolder, "PerFolder"), func(b *testing.B) {
			p := newProject(b)
			for i := range 100_000 {
				folder := i / perFolder
				p.put(fmt.Sprintf("%d/%d/file%d.%s", folder/100, folder%100, i, []string{"go", "md"}[i%2]), "")
			}
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				if got, err := p.list(files.List{Path: ".", Glob: "**/*.go"}); got.Total != 50_000 {
					b.Fatal(got.Total, err)
				}
				between := time.Now()
				must(b, exec.Command("find", p.dir, "-name", "*.go").Run())
				ours, theirs = ours+between.Sub(start), theirs+time.Since(between)
			}
			b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours)/float64(theirs), "x-find")
		})
	}
}

func BenchmarkRead(b *testing.B) {
	p := newProject(b)
	line := strings.Repeat("x", 63) + "\n"
	p.put("small", strings.Repeat(line, 64))
	huge, err := os.Create(p.path("huge"))
	must(b, err)
	for range 1 << 10 {
		_, err := huge.WriteString(strings.Repeat(line, 1<<14))
		must(b, err)
	}
	must(b, huge.Close())
	for name, ask := range map[string]files.Read{
		"4KB":                  {Path: "small"},
		"1GB/FirstPage":        {Path: "huge"},
		"1GB/LastPageByOffset": {Path: "huge", Offset: 1<<30 - files.PageBytes},
		"1GB/LastPageByLine":   {Path: "huge", Line: 1<<24 - 700},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if page, err := p.read(ask); page.Content == "" {
					b.Fatal(err)
				}
			}
		})
	}
}

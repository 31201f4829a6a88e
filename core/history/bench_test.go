package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/core/api"
)

// typicalCall is a command with a few lines of output. One in ten fails, with an excerpt of full length.
func typicalCall(i int) api.Call {
	c := api.Call{
		Agent: []string{"editor", "builder", "reviewer"}[i%3], Action: "arinova.local.shell.run", CallID: fmt.Sprintf("%016X", i),
		Arguments: fmt.Appendf(nil, `{"command":"git","args":["log","--oneline","-n","%d"],"cwd":"~/Projects/shop"}`, i),
		Reason:    "See what changed", Cwd: "/home/owner/Projects/shop", Status: api.Success, ExitCode: new(0), DurationMs: 12,
		Output: strings.Repeat("4c56687 Pin the version of the parser\n", i%10), StartedAt: time.Now(),
	}
	if i%10 == 0 {
		c.ExitCode, c.Output = new(1), strings.Repeat("--- FAIL: TestCart: the total is 3, want 4\n", 47)
	}
	return c
}

func reportMs(b *testing.B) {
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/op")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkMillionCalls(b *testing.B) {
	path := newPath(b)
	s := open(b, path)
	for i := range 100 {
		add(b, s, typicalCall(i))
	}
	multiply(b, s, 1_000_000)
	s.Close()
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			s, err := tryOpen(path)
			must(b, err)
			b.StopTimer()
			s.Close()
			b.StartTimer()
		}
		reportMs(b)
	})

	s = open(b, path)
	for _, page := range []struct {
		name  string
		query api.Query
		items int
	}{
		{"first-page", api.Query{}, defaultPage},
		{"middle-page", api.Query{Before: 500_000}, defaultPage},
		{"agent-and-outcome", api.Query{Agent: "builder", Outcome: api.WentWrong}, defaultPage},
		{"absent-agent-in-100000", api.Query{Agent: "nobody"}, 0},
		{"search-100000", api.Query{Search: "rebase"}, 0},
		{"search-100000-words", api.Query{Search: "git shop Résumé"}, 0},
	} {
		b.Run(page.name, func(b *testing.B) {
			for b.Loop() {
				if got, err := s.Calls(b.Context(), page.query); err != nil || len(got.Items) != page.items {
					b.Fatalf("got %d lines, %v", len(got.Items), err)
				}
			}
			reportMs(b)
		})
	}
	b.Run("record", func(b *testing.B) { benchmarkRecord(b, s) })
	b.Run("clear-by-search", func(b *testing.B) {
		for b.Loop() {
			add(b, s, api.Call{Output: "rebase"})
			if count, err := s.ClearCalls(b.Context(), api.Query{Search: "rebase"}); err != nil || count != 1 {
				b.Fatalf("cleared %d, %v", count, err)
			}
		}
		reportMs(b)
	})
}

func BenchmarkRecord(b *testing.B) { benchmarkRecord(b, open(b, newPath(b))) }

// benchmarkRecord times what every call pays: its line before it runs, and its outcome after.
func benchmarkRecord(b *testing.B, s *Store) {
	ended := typicalCall(1)
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		c := ended
		c.Status, c.Output, c.ExitCode = api.Running, "", nil
		must(b, s.Add(&c))
		ended.ID = c.ID
		s.Update(ended)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e6, "median-µs")
	b.ReportMetric(times[len(times)*999/1000].Seconds()*1e6, "p99.9-µs")
}

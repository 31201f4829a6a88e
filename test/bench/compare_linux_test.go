package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"
)

// A contender is one way to do a task. Only run is timed.
type contender struct {
	name        string
	before, run func()
}

// A pace says how a task is repeated.
type pace struct {
	// Each round gives every contender one turn of burst runs.
	rounds, burst int
	// With inFlight above 1, that many workers make a burst each, and a sample is the turn's time for each run.
	inFlight int
	// pause comes before each run, and lets every cache go cold.
	pause time.Duration
}

var (
	quick  = pace{rounds: 60, burst: 10}
	medium = pace{rounds: 20, burst: 1}
	slow   = pace{rounds: 7, burst: 1}
)

// compare prints each contender's times, and their ratio to the first one's. The order of turns is shuffled,
// so that neither a drift of the machine nor a neighbour's clean-up favours anyone.
func compare(b *testing.B, p pace, contenders ...contender) {
	samples := make([][]time.Duration, len(contenders))
	order := rand.New(rand.NewPCG(1, 2))
	for round := range p.rounds*b.N + 1 {
		for _, i := range order.Perm(len(contenders)) {
			if times := p.turn(contenders[i]); round > 0 { // The first round warms up.
				samples[i] = append(samples[i], times...)
			}
		}
	}
	fmt.Printf("\n%-44s %10s %10s %8s %8s\n", b.Name(), "median ms", "p95 ms", "x first", "its rate")
	var first time.Duration
	for i, times := range samples {
		slices.Sort(times)
		median := times[len(times)/2]
		if i == 0 {
			first = median
		}
		ratio := float64(median) / float64(first)
		fmt.Printf("  %-42s %10.3f %10.3f %8.2f %7.0f%%\n", contenders[i].name, ms(median), ms(times[len(times)*95/100]), ratio, 100/ratio)
	}
	b.ReportMetric(0, "ns/op")
}

func (p pace) turn(c contender) (times []time.Duration) {
	if p.inFlight > 1 {
		var workers sync.WaitGroup
		start := time.Now()
		for range p.inFlight {
			workers.Go(func() {
				for range p.burst {
					c.run()
				}
			})
		}
		workers.Wait()
		return []time.Duration{time.Since(start) / time.Duration(p.inFlight*p.burst)}
	}
	for range p.burst {
		if c.before != nil {
			c.before()
		}
		time.Sleep(p.pause)
		start := time.Now()
		c.run()
		times = append(times, time.Since(start))
	}
	return times
}

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

// check panics, since a worker's goroutine cannot end a benchmark in any other way.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

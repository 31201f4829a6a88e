//go:build linux

package e2e_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sync/errgroup"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/rig"
)

// BenchmarkSoak makes 200,000 mixed calls, four at a time, and fails unless the engine ends as it began.
// A short retention keeps the history's upkeep at work all the while.
func BenchmarkSoak(b *testing.B) {
	const calls, tenths = 200_000, 10
	r := rig.New(b)
	engine, err := process.NewProcess(int32(r.Serve().Cmd.Process.Pid))
	faultFree(b, err)
	r.MustRun("config", "set", "retention", "10s")
	agent, owner := r.AddAgent("worker", "--allow", "shell,app,files", "--folder", r.Work, "--mute"), r.Owner()
	r.WriteFile("notes", "a line of text\n")

	var memory, descriptors, latency []float64
	for tenth := 1; tenth <= tenths; tenth++ {
		var workers errgroup.Group
		var next atomic.Int64
		times := make([]time.Duration, calls/tenths)
		for range 4 {
			workers.Go(func() (err error) {
				for i := int(next.Add(1)); i <= len(times) && err == nil; i = int(next.Add(1)) {
					start := time.Now()
					err = soakCall(b, agent.Client, i)
					if times[i-1] = time.Since(start); i%500 == 0 && err == nil {
						_, err = api.ListCalls.Do(b.Context(), owner, api.Query{Search: "notes"})
					}
				}
				return err
			})
		}
		faultFree(b, workers.Wait())
		used, err := engine.MemoryInfo()
		faultFree(b, err)
		open, err := engine.NumFDs()
		faultFree(b, err)
		slices.Sort(times)
		memory, descriptors, latency = append(memory, float64(used.RSS)/(1<<20)), append(descriptors, float64(open)), append(latency, times[len(times)/2].Seconds()*1e6)
	}

	b.ReportMetric(0, "ns/op")
	for _, series := range []struct {
		unit    string
		tenths  []float64
		allowed float64
	}{{"MiB", memory, 1.15}, {"descriptors", descriptors, 1.25}, {"median-µs", latency, 1.5}} {
		b.Logf("%s in each tenth: %.0f", series.unit, series.tenths)
		// The first tenth warms up. Noise moves single tenths, and growth moves them all.
		early, late := slices.Max(series.tenths[1:4]), slices.Min(series.tenths[tenths-3:])
		b.ReportMetric(series.tenths[1], "second-tenth-"+series.unit)
		b.ReportMetric(series.tenths[tenths-1], "last-tenth-"+series.unit)
		if late > early*series.allowed {
			b.Errorf("%s grew from %.0f to %.0f", series.unit, early, late)
		}
	}
}

// soakCall makes the ith call of the mix, and checks its answer.
func soakCall(b *testing.B, client *api.Client, i int) error {
	call := func(name string, args rig.Args, want action.Code) (api.Response, error) {
		response, err := client.Call(b.Context(), rig.Request(name, args))
		var got action.Code
		if response.Error != nil {
			got = response.Error.Code
		}
		if err == nil && got != want {
			err = fmt.Errorf("%s: want %q, got %q", name, want, got)
		}
		return response, err
	}
	var err error
	switch {
	case i%1000 == 0:
		_, err = call("shell.run", rig.Args{"command": "sleep", "args": []string{"300"}, "timeoutMs": 20}, action.Timeout)
	case i%100 == 0:
		var job struct {
			ID string `json:"jobId"`
		}
		var started api.Response
		if started, err = call("shell.start", rig.Args{"command": "cat"}, ""); err == nil {
			_ = json.Unmarshal(started.Result, &job) // With no id, the stop fails.
			_, err = call("shell.stop", rig.Args{"jobId": job.ID}, "")
		}
	default:
		mix := []struct {
			name string
			args rig.Args
			code action.Code
		}{
			{"shell.run", rig.Args{"command": "seq", "args": []string{"500"}}, ""},
			{"shell.which", rig.Args{"command": "sh"}, ""},
			{"shell.jobs", nil, ""},
			{"fs.read", rig.Args{"path": "notes"}, ""},
			{"fs.list", rig.Args{"path": "."}, ""},
			{"fs.write", rig.Args{"path": "log", "content": "x", "mode": "append"}, ""},
			{"fs.read", rig.Args{"path": "/"}, action.PermissionDenied},
			{"system.notify", rig.Args{"title": "Built"}, ""},
			{"agent.info", nil, ""},
			{"no.such", nil, action.UnknownAction},
		}[i%10]
		_, err = call(mix.name, mix.args, mix.code)
	}
	return err
}

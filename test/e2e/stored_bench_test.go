//go:build linux

package e2e_test

import (
	"bufio"
	"database/sql"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"deskhand/core/api"
	"deskhand/test/rig"
)

// BenchmarkServeStart times deskhand serve from its start to its first answer, which needs the history.
func BenchmarkServeStart(b *testing.B) {
	r := rig.New(b)
	measure := func(name string, prepare func()) {
		b.Run(name, func(b *testing.B) {
			var times, cpu []time.Duration
			for b.Loop() {
				prepare()
				cmd := r.Command(r.Console(), "serve", "--port", "0")
				stderr, err := cmd.StderrPipe()
				faultFree(b, err)
				start := time.Now()
				faultFree(b, cmd.Start())
				bufio.NewScanner(stderr).Scan() // It says where it answers.
				rig.Do(r, api.ListCalls, api.Query{Limit: 1})
				times = append(times, time.Since(start))
				rig.Do(r, api.Quit, api.None{})
				faultFree(b, cmd.Wait())
				cpu = append(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
			}
			slices.Sort(times)
			slices.Sort(cpu)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(cpu[len(cpu)/2].Seconds()*1000, "cpu-ms")
		})
	}
	measure("first", func() { faultFree(b, os.RemoveAll(string(r.Data))) })

	engine := r.Serve()
	agent := r.AddAgent("worker", "--allow", "shell")
	agent.Must("shell.run", rig.Args{"command": "seq", "args": []string{"80"}})
	faultsQuit(b, r, engine)
	// The smaller history is about the largest that is checked whole at each start.
	for _, calls := range []int{10_000, 1_000_000} {
		db, err := sql.Open("sqlite", r.Data.History())
		faultFree(b, err)
		for have := 0; have < calls; {
			faultFree(b, db.QueryRow("SELECT max(id) FROM calls").Scan(&have))
			_, err = db.Exec(`CREATE TEMP TABLE copy AS SELECT * FROM calls WHERE id <= ?1 - ?2; UPDATE copy SET id = id + ?2;
				INSERT INTO calls SELECT * FROM copy; DROP TABLE copy; UPDATE progress SET settled = (SELECT max(id) FROM calls)`, calls, have)
			faultFree(b, err)
		}
		faultFree(b, db.Close())
		measure(fmt.Sprint(calls, "-calls"), func() {})
	}
	measure("1000000-calls-after-a-crash", func() {
		engine := r.Serve()
		agent := r.Agent("worker")
		for range 700 {
			agent.Must("agent.info", nil)
		}
		engine.Kill()
	})
}

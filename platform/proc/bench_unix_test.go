//go:build unix

package proc

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"
)

// BenchmarkBesideExec takes turns with os/exec, and reports the time of each and their ratio.
func BenchmarkBesideExec(b *testing.B) {
	for _, c := range []struct {
		name           string
		argv           []string
		inFlight, runs int
	}{
		{"true", []string{"true"}, 1, 10},
		{"true/8", []string{"true"}, 8, 10},
		{"100MB", []string{"head", "-c", "100000000", "/dev/zero"}, 1, 1},
	} {
		b.Run(c.name, func(b *testing.B) {
			r, env := newRunner(b), os.Environ()
			path, err := Look(c.argv[0], env)
			if err != nil {
				b.Fatal(err)
			}
			round := func(run func(stdout, stderr io.Writer) error) time.Duration {
				var workers sync.WaitGroup
				start := time.Now()
				for range c.inFlight {
					workers.Go(func() {
						for range c.runs {
							if err := run(&tail{}, &bytes.Buffer{}); err != nil {
								b.Error(err)
							}
						}
					})
				}
				workers.Wait()
				return time.Since(start)
			}
			var kept, direct time.Duration
			for b.Loop() {
				kept += round(func(stdout, stderr io.Writer) error {
					p, err := r.Start(Spec{Path: path, Args: c.argv[1:], Dir: "/", Env: env, Stdout: stdout, Stderr: stderr})
					if err != nil {
						return err
					}
					return p.Wait().Err
				})
				direct += round(func(stdout, stderr io.Writer) error {
					cmd := exec.Command(path, c.argv[1:]...)
					cmd.Stdout, cmd.Stderr = stdout, stderr
					return cmd.Run()
				})
			}
			runs := float64(b.N * c.inFlight * c.runs)
			b.ReportMetric(float64(kept)/runs, "ns/op")
			b.ReportMetric(float64(direct)/runs, "exec-ns/op")
			b.ReportMetric(float64(kept)/float64(direct), "x-exec")
		})
	}
}

func BenchmarkLook(b *testing.B) {
	env := os.Environ()
	for b.Loop() {
		if _, err := Look("true", env); err != nil {
			b.Fatal(err)
		}
	}
}

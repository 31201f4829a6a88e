package bench

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"

	"deskhand/test/rig"
)

func BenchmarkShellRun(b *testing.B) {
	for _, c := range []struct {
		name  string
		pace  pace
		argv  []string
		stdin string
		// unable is how many of the peers, in their order, cannot do it.
		unable int
	}{
		{name: "true", pace: pace{rounds: 200, burst: 10}, argv: []string{"true"}},
		{name: "true,after-a-pause", pace: pace{rounds: 60, burst: 1, pause: 150 * time.Millisecond}, argv: []string{"true"}},
		{name: "true,8-in-flight", pace: pace{rounds: 20, burst: 25, inFlight: 8}, argv: []string{"true"}},
		{name: "git-status", pace: quick, argv: []string{"git", "status"}},
		{name: "20KB-out", pace: quick, argv: []string{"seq", "4000"}},
		{name: "1MB-in", pace: medium, argv: []string{"wc", "-l"}, stdin: strings.Repeat("a line of input\n", 1<<16), unable: 2},
		{name: "100MB-out", pace: slow, argv: []string{"head", "-c", "100000000", "large.txt"}, unable: 1},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := newField(b)
			check(f.Command("git", "init", "--quiet").Run())
			if slices.Contains(c.argv, "large.txt") {
				f.WriteFile("large.txt", strings.Repeat("a line of output, as a build would print it, of 50\n", 2_000_000))
			}
			arguments := rig.Args{"command": c.argv[0], "args": c.argv[1:]}
			if c.stdin != "" {
				arguments["stdin"] = c.stdin
			}
			contenders := append([]contender{f.direct("os/exec", c.stdin, c.argv...)}, f.calling("shell.run", arguments)...)
			for i, p := range commandPeers(b) {
				if i >= c.unable {
					contenders = append(contenders, p.calling(b, f.Work, rig.Args{"command": shellquote.Join(c.argv...)}))
				}
			}
			compare(b, c.pace, contenders...)
		})
	}
}

func BenchmarkShellRunFromTheTrayApp(b *testing.B) {
	f := &field{Rig: rig.New(b, trayDesktop(b).Env()...)}
	f.engine = f.StartTray("--background")
	f.ways = []way{f.http("HTTP")}
	compare(b, pace{rounds: 200, burst: 10}, append([]contender{f.direct("os/exec", "", "true")}, f.calling("shell.run", rig.Args{"command": "true"})...)...)
}

func BenchmarkShellWhich(b *testing.B) {
	bare := contender{name: "exec.LookPath", run: func() { must(exec.LookPath("git")) }}
	compare(b, quick, append([]contender{bare}, newField(b).calling("shell.which", rig.Args{"command": "git"})...)...)
}

func BenchmarkAgentInfo(b *testing.B) {
	compare(b, quick, newField(b).calling("agent.info", rig.Args{})...)
}

// Jobs that print all the time must not hold up other calls.
func BenchmarkAgentInfoBesideBusyJobs(b *testing.B) {
	f := newField(b)
	for _, w := range f.ways {
		w.startJob(`{"command":"node","args":["-e","setInterval(() => console.log('a line'), 1)"]}`)
	}
	compare(b, quick, f.calling("agent.info", rig.Args{})...)
}

var jobID = regexp.MustCompile(`"jobId": ?"([^"]+)"`)

// startJob returns the arguments that name the job, with room for more.
func (w way) startJob(arguments string) func(more string) []byte {
	id := jobID.FindSubmatch(w.call("shell.start", []byte(arguments)))[1]
	return func(more string) []byte { return fmt.Appendf(nil, `{"jobId":"%s"%s}`, id, more) }
}

func BenchmarkJobs(b *testing.B) {
	const cat = `{"command":"cat"}`
	for _, c := range []struct {
		name string
		task func(w way) (before, run func())
	}{
		{"start", func(w way) (_, _ func()) {
			job := w.startJob(cat)
			return func() { w.call("shell.stop", job("")) }, func() { job = w.startJob(cat) }
		}},
		{"stop", func(w way) (_, _ func()) {
			var job func(string) []byte
			return func() { job = w.startJob(cat) }, func() { w.call("shell.stop", job("")) }
		}},
		{"write-a-line", func(w way) (_, _ func()) {
			arguments := w.startJob(cat)(`,"text":"a line\n"`)
			return nil, func() { w.call("shell.write", arguments) }
		}},
		{"read-a-page-of-7MB", func(w way) (_, _ func()) {
			arguments := w.startJob(`{"command":"seq","args":["1000000"]}`)(`,"untilExit":true`)
			return nil, func() { w.call("shell.read", arguments) }
		}},
		{"list-16", func(w way) (_, _ func()) {
			for range 16 {
				w.startJob(cat)
			}
			return nil, func() { w.call("shell.jobs", []byte("{}")) }
		}},
	} {
		b.Run(c.name, func(b *testing.B) { compare(b, pace{rounds: 20, burst: 10}, newField(b).each(c.task)...) })
	}
}

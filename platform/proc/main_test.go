package proc

import (
	"flag"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"deskhand/platform/self"
)

const patience = 30 * time.Second

func TestMain(m *testing.M) {
	self.Dispatch(Mode(), actor())
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	goleak.VerifyTestMain(patientTests{m})
}

// patientTests waits for the last keepers to exit, which can take longer than goleak allows.
type patientTests struct{ *testing.M }

func (m patientTests) Run() int {
	defer repeat(patience, func() bool { return goleak.Find() == nil })
	return m.M.Run()
}

// A capture is a writer that a test may read at any time.
type capture struct {
	mu   sync.Mutex
	text strings.Builder
}

func (c *capture) Write(b []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.Write(b)
}

func (c *capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.String()
}

func (c *capture) await(t *testing.T, text string) {
	t.Helper()
	eventually(t, "the output "+text, func() bool { return strings.Contains(c.String(), text) })
}

// pids waits until n processes have printed their ids.
func (c *capture) pids(t *testing.T, n int) []int {
	t.Helper()
	line := regexp.MustCompile(`pid (\d+)\n`)
	eventually(t, "the process ids", func() bool { return len(line.FindAllString(c.String(), -1)) >= n })
	var pids []int
	for _, match := range line.FindAllStringSubmatch(c.String(), -1) {
		pid, _ := strconv.Atoi(match[1])
		pids = append(pids, pid)
	}
	return pids
}

func newRunner(t testing.TB) *Runner {
	r := NewRunner()
	t.Cleanup(r.Close)
	return r
}

func start(t testing.TB, r *Runner, spec Spec) (*Process, *capture) {
	t.Helper()
	out := &capture{}
	if spec.Stdout == nil {
		spec.Stdout = out
	}
	p, err := r.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Stop() })
	return p, out
}

// outputOf runs a command that must succeed and leave nothing.
func outputOf(t testing.TB, r *Runner, spec Spec) string {
	t.Helper()
	p, out := start(t, r, spec)
	if exit := p.Wait(); exit != (Exit{}) {
		t.Fatalf("%q ended with %+v after %q", spec.Args, exit, out)
	}
	return out.String()
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	if repeat(patience, done); !done() {
		t.Fatalf("gave up waiting for %s", what)
	}
}

func awaitEnd(t *testing.T, pids ...int) {
	t.Helper()
	eventually(t, "the processes to end", func() bool { return !slices.ContainsFunc(pids, isAlive) })
}

// stopAll stops a tree, of which none may be alive by the time Stop returns.
func stopAll(t *testing.T, p *Process, pids ...int) {
	t.Helper()
	if survivors := p.Stop(); survivors != nil || slices.ContainsFunc(pids, isAlive) || !isGone(p) {
		t.Fatalf("Stop left %v of %v; gone: %v", survivors, pids, isGone(p))
	}
}

func isGone(p *Process) bool {
	select {
	case <-p.Gone():
		return true
	default:
		return false
	}
}

func idleKeepers(r *Runner) []int {
	r.mu.Lock()
	defer r.mu.Unlock()
	var pids []int
	for _, keeper := range r.idle {
		pids = append(pids, pidOf(keeper.link))
	}
	return pids
}

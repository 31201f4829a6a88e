//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const programSuffix = ""

func pidOf(l *link) int { return l.pid }

func isAlive(pid int) bool {
	_, alive := lookUp(pid)
	return alive
}

// inspect prints what a command inherits from this process. It needs Linux's /proc.
func inspect() {
	r := NewRunner()
	grep, _ := Look("grep", os.Environ())
	for _, spec := range []Spec{{Path: grep, Args: []string{"^Sig[BI]", "/proc/self/status"}}, shell("ls /proc/$$/fd; :")} {
		spec.Stdout = os.Stdout
		if p, err := r.Start(spec); err == nil {
			p.Wait()
		}
	}
}

func shell(script string) Spec {
	return Spec{Path: "/bin/sh", Name: "sh", Args: []string{"-c", script}, Env: os.Environ()}
}

func TestSignalIsNamed(t *testing.T) {
	p, out := start(t, newRunner(t), shell(`echo $0; kill -KILL $$`))
	if exit := p.Wait(); exit != (Exit{Code: -1, Signal: "SIGKILL"}) || out.String() != "sh\n" {
		t.Errorf("exit %+v after %q", exit, out)
	}
}

func TestStoppedCommandIsStillAskedFirst(t *testing.T) {
	p, out := start(t, newRunner(t), shell(`trap 'exit 5' TERM; (kill -STOP $$; echo stopped) & wait`))
	out.await(t, "stopped")
	stopAll(t, p)
	if exit := p.Wait(); exit.Code != 5 {
		t.Errorf("exit %+v", exit)
	}
}

func TestKeeperShrugsOffPoliteSignals(t *testing.T) {
	outputOf(t, newRunner(t), shell(`for s in TERM HUP INT QUIT TSTP USR1 PIPE ALRM; do kill -$s $PPID; done; sleep 0.1`))
}

func TestCommandThatStopsOrKillsItsParentAtOnce(t *testing.T) {
	r := newRunner(t)
	for _, script := range []string{`kill -STOP $PPID`, `while :; do kill -STOP $PPID; done`, `kill -KILL $PPID`} {
		for range 5 {
			note := filepath.Join(t.TempDir(), "pids")
			p, err := r.Start(shell(`sleep 100 & echo pid $! >>'` + note + `'; ` + script + `; wait`))
			if err == nil {
				err = p.Wait().Err
			}
			if !errors.Is(err, errLost) {
				t.Errorf("%s: %v", script, err)
			}
			text, _ := os.ReadFile(note)
			var out capture
			_, _ = out.Write(text)
			if pids := out.pids(t, 1); len(pids) != 1 || isAlive(pids[0]) {
				t.Errorf("%s: it ran twice, or its child lives: %v", script, pids)
			}
			outputOf(t, r, shell("true"))
		}
	}
}

func TestStoppedIdleKeeperIsReplaced(t *testing.T) {
	r := newRunner(t)
	outputOf(t, r, shell("true"))
	keeper := r.idle[0].link
	if err := unix.Kill(keeper.pid, unix.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the stop to be seen", keeper.disturbed)
	outputOf(t, r, shell("true"))
	awaitEnd(t, keeper.pid)
}

func TestUnrunnableFilesAreExplained(t *testing.T) {
	r, dir := newRunner(t), t.TempDir()
	for text, says := range map[string]string{"echo hi\n": "does not begin with #!", "#!/bin/sh\r\necho hi\r\n": "Windows line end"} {
		if _, err := r.Start(Spec{Path: writeFile(t, filepath.Join(dir, "tool"), text)}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: %v", text, err)
		}
	}
	if err := os.Chmod(filepath.Join(dir, "tool"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Look("tool", pathEnv(dir)); !errors.Is(err, ErrNotFound) {
		t.Errorf("a file that may not be executed: %v", err)
	}
}

func TestNoTerminal(t *testing.T) {
	outputOf(t, newRunner(t), shell(`! (: </dev/tty) && ! test -t 0 && cat`))
}

func TestNothingIsLeftAfterMixedCommands(t *testing.T) {
	mixed := func() {
		r := NewRunner()
		defer r.Close()
		for i := range 60 {
			spec := shell([]string{"echo hi", "sleep 100 &", "exec sleep 100", "kill -KILL $PPID", "exit 1"}[i%5])
			if spec.Stdin = i%2 == 0; i%7 == 0 {
				spec.Path = "/nowhere"
			}
			if p, err := r.Start(spec); err == nil {
				if i%5 != 2 {
					p.Wait()
				}
				stopAll(t, p)
			}
		}
	}
	childless := func() bool {
		// ps lists zombies too, and itself.
		out, _ := exec.Command("ps", "-A", "-o", "ppid=").Output()
		return len(slices.DeleteFunc(numbers(strings.Fields(string(out))), func(pid int) bool { return pid != os.Getpid() })) == 1
	}
	eventually(t, "earlier keepers to go", childless)
	before := len(numbersIn(descriptorFolder))
	mixed()
	eventually(t, "the keepers to be reaped", childless)
	if after := len(numbersIn(descriptorFolder)); after > before {
		t.Errorf("%d descriptors became %d", before, after)
	}
}

func TestStartLingersOnlyForTheCommandItself(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // With one processor nothing lingers.
	r := newRunner(t)
	lingering := func(script string, linger time.Duration) (*Process, *capture) {
		spec := shell(script)
		spec.Linger = linger
		return start(t, r, spec)
	}
	if p, out := lingering(`seq 100000; exit 3`, time.Hour); !isGone(p) || p.Wait().Code != 3 || !strings.HasSuffix(out.String(), "\n100000\n") {
		t.Errorf("a short command gave %+v and %d bytes; gone: %v", p.Wait(), len(out.String()), isGone(p))
	}

	p, out := lingering(`sleep 1000 & echo pid $!`, time.Hour)
	if exit := p.Wait(); exit.Left != 1 {
		t.Errorf("a command with a leftover gave %+v", exit)
	}
	stopAll(t, p, out.pids(t, 1)...)

	p, out = lingering(`echo pid $$; exec yes >&2`, 5*time.Millisecond)
	stopAll(t, p, out.pids(t, 1)...)
}

package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOrphansInOtherSessionsAreEnded(t *testing.T) {
	p, out := start(t, newRunner(t), shell(`(setsid sh -c 'trap "" TERM; echo pid $$; exec sleep 100' &); setsid sleep 100 & echo pid $!; sleep 100`))
	stopAll(t, p, out.pids(t, 2)...)
}

func TestDaemonIsALeftover(t *testing.T) {
	p, _ := start(t, newRunner(t), shell(`setsid sleep 100 </dev/null >/dev/null 2>&1 &`))
	if exit := p.Wait(); exit != (Exit{Left: 1}) {
		t.Errorf("exit %+v", exit)
	}
	stopAll(t, p, p.Members()[0].PID)
}

func TestChainsThatKeepForkingAreEnded(t *testing.T) {
	for _, next := range []string{`sh "$0"`, `setsid sh "$0"`} {
		// Each link starts the next and exits. The chain dies out with its folder, should the test fail.
		chain := writeFile(t, filepath.Join(t.TempDir(), "chain"), `trap "" TERM; echo link; `+next+" &\n")
		p, out := start(t, newRunner(t), Spec{Path: "/bin/sh", Args: []string{chain}, Env: os.Environ()})
		out.await(t, strings.Repeat("link\n", 20))
		stopAll(t, p)
	}
}

func TestOrphansAreReapedWhileTheCommandRuns(t *testing.T) {
	_, out := start(t, newRunner(t), shell(`(true & echo pid $!); sleep 100`))
	orphan := out.pids(t, 1)[0]
	eventually(t, "the orphan to be reaped", func() bool { return !exists(fmt.Sprint("/proc/", orphan)) })
}

func TestKeeperHoldsNoSecret(t *testing.T) {
	t.Setenv("FOO_API_KEY", "secret")
	if env := outputOf(t, newRunner(t), shell(`cat /proc/$PPID/environ`)); env == "" || strings.Contains(env, "FOO_API_KEY") {
		t.Errorf("the keeper has %q", env)
	}
}

func TestCommandInheritsNoSignalStateAndNoDescriptor(t *testing.T) {
	// The thread is never unlocked, so its mask ends with this test.
	runtime.LockOSThread()
	var blocked unix.Sigset_t
	blocked.Val[0] = 1<<(unix.SIGUSR1-1) | 1<<(unix.SIGALRM-1)
	if err := unix.PthreadSigmask(unix.SIG_BLOCK, &blocked, nil); err != nil {
		t.Fatal(err)
	}
	script := `trap "" HUP INT QUIT PIPE TERM USR2 TSTP TTIN TTOU CONT; exec "$@" 5</dev/null 9</dev/null`
	cmd := exec.Command("bash", append([]string{"-c", script, "bash", executable()}, actorArgs("inspect")...)...)
	out, err := cmd.CombinedOutput()
	if want := "SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n0\n1\n2\n"; err != nil || string(out) != want {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestKeeperShrugsOffRealTimeSignals(t *testing.T) {
	outputOf(t, newRunner(t), shell(`for s in 35 40 64; do kill -$s $PPID; done; sleep 0.1`))
}

func FuzzParseStat(f *testing.F) {
	for _, name := range []string{"sleep", "a) Z 1 1 1 (b", "", "\n)"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		parseStat(1, name)
		got, alive := parseStat(9, "9 ("+name+") S 2 3 4 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 777 0\n")
		if want := (entry{identity{9, 777}, 2, 3, 4, name}); !alive || got != want {
			t.Errorf("got %+v", got)
		}
	})
}

package proc

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestExitAndStreams(t *testing.T) {
	spec, stderr := actorSpec("pid", "warn=oops", "cat", "exit=3"), &capture{}
	spec.Stderr = stderr
	p, stdout := start(t, newRunner(t), spec)
	if exit := p.Wait(); exit != (Exit{Code: 3}) || !isGone(p) || p.Members() != nil || p.Stdin() != nil {
		t.Errorf("exit %+v, gone %v, members %v", exit, isGone(p), p.Members())
	}
	if stdout.String() != "pid "+strconv.Itoa(p.PID())+"\n" || stderr.String() != "oops\n" {
		t.Errorf("stdout %q, stderr %q", stdout, stderr)
	}
}

func TestEachCommandHasItsOwnFolderAndEnvironment(t *testing.T) {
	r := newRunner(t)
	spec := actorSpec("env=COLOUR", "dir")
	for i, colour := range []string{"red", "red", "綠", ""} {
		spec.Env, spec.Dir = Setenv(spec.Env, "COLOUR", colour), t.TempDir()
		writeFile(t, filepath.Join(spec.Dir, strconv.Itoa(i)), "")
		if got, want := outputOf(t, r, spec), colour+"\n"+strconv.Itoa(i)+"\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if keepers := idleKeepers(r); len(keepers) != 1 {
		t.Errorf("four commands in a row left the keepers %v", keepers)
	}
}

func anyArgs() *rapid.Generator[[]string] {
	tricky := rapid.StringOf(rapid.RuneFrom([]rune("a \t\"'\\%!^&|<>()*?$;,=`~#é\n")))
	text := rapid.String().Filter(func(s string) bool { return !hasNUL(s) })
	return rapid.SliceOfN(rapid.OneOf(tricky, text), 0, 8)
}

// checkArrival runs a command that prints its arguments, with args added.
func checkArrival(t rapid.TB, r *Runner, spec Spec, args []string) {
	var out capture
	spec.Args, spec.Stdout, spec.Stderr = slices.Concat(spec.Args, args), &out, &out
	p, err := r.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	p.Wait()
	var got []string
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil || !slices.Equal(got, args) {
		t.Fatalf("sent %q, and it printed %s", args, &out)
	}
}

func TestArgumentsArriveUnchanged(t *testing.T) {
	r, spec := newRunner(t), actorSpec("args")
	spec.Dir = t.TempDir()
	checkArrival(t, r, spec, []string{"[%s]", "$HOME", "*", "a b", "", "&&", ">x", "é\n", "%PATH%", `"`, strings.Repeat("y", 30000)})
	if exists(filepath.Join(spec.Dir, "x")) {
		t.Error("an argument made a file")
	}
	rapid.Check(t, func(t *rapid.T) { checkArrival(t, r, spec, anyArgs().Draw(t, "args")) })
}

func TestRefusals(t *testing.T) {
	r := newRunner(t)
	badEnv, noFolder, noFile := actorSpec(), actorSpec(), actorSpec()
	badEnv.Env = append(badEnv.Env, "A=b\x00C=d")
	noFolder.Dir = filepath.Join(t.TempDir(), "gone")
	noFile.Path = filepath.Join(t.TempDir(), "gone.exe")
	for name, c := range map[string]struct {
		spec      Spec
		arguments bool
		says      string
	}{
		"NUL":            {actorSpec("a\x00b"), true, "args[1]"},
		"NUL in env":     {badEnv, true, "NUL"},
		"one too long":   {actorSpec(strings.Repeat("a", 3<<20)), true, "too long"},
		"all too long":   {actorSpec(slices.Repeat([]string{strings.Repeat("a", 30000)}, 250)...), true, "too long"},
		"missing folder": {noFolder, false, "in the folder"},
		"missing file":   {noFile, false, "gone.exe"},
	} {
		if _, err := r.Start(c.spec); err == nil || errors.Is(err, ErrArguments) != c.arguments || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v", name, err)
		}
		outputOf(t, r, actorSpec())
	}
	r.Close()
	if _, err := r.Start(actorSpec()); !errors.Is(err, errClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestInputRoundTrip(t *testing.T) {
	spec, text := actorSpec("cat"), strings.Repeat("0123456é", 1<<17)
	spec.Stdin = true
	p, out := start(t, newRunner(t), spec)
	if _, err := p.Stdin().Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	_ = p.Stdin().Close()
	if exit := p.Wait(); exit != (Exit{}) || out.String() != text {
		t.Errorf("exit %+v, with %d of %d bytes", exit, len(out.String()), len(text))
	}
}

func TestInputThatIsNeverRead(t *testing.T) {
	for _, step := range []string{"exit=0", "sleep"} {
		spec := actorSpec("say=ready", step)
		spec.Stdin = true
		p, out := start(t, newRunner(t), spec)
		written := make(chan error)
		go func() {
			_, err := p.Stdin().Write(make([]byte, 1<<20))
			written <- err
		}()
		out.await(t, "ready")
		if step == "sleep" {
			_ = p.Stdin().Close()
		} else if exit := p.Wait(); exit != (Exit{}) {
			t.Errorf("exit %+v", exit)
		}
		if <-written == nil {
			t.Errorf("%s: the write claims to be whole", step)
		}
	}
}

// A tail counts bytes and keeps the last few.
type tail struct {
	size int
	last []byte
}

func (w *tail) Write(b []byte) (int, error) {
	w.size += len(b)
	w.last = append(w.last[max(0, len(w.last)-16):], b[max(0, len(b)-16):]...)
	return len(b), nil
}

func TestHeavyOutputArrivesWhole(t *testing.T) {
	spec, out := actorSpec("flood=100000000", "say=error"), &tail{}
	spec.Stdout = out
	outputOf(t, newRunner(t), spec)
	if out.size != 100000006 || !strings.HasSuffix(string(out.last), "xerror\n") {
		t.Errorf("%d bytes, ending in %q", out.size, out.last)
	}
}

func TestIdleKeepersAreFewAndRetire(t *testing.T) {
	r := newRunner(t)
	spec := actorSpec("cat")
	spec.Stdin = true
	var burst []*Process
	for range maxIdle + 2 {
		p, _ := start(t, r, spec)
		burst = append(burst, p)
	}
	for _, p := range burst {
		_ = p.Stdin().Close()
		p.Wait()
	}
	keepers := idleKeepers(r)
	if len(keepers) != maxIdle {
		t.Fatalf("idle keepers: %v", keepers)
	}
	r.mu.Lock()
	r.rest = 50 * time.Millisecond
	r.timer.Reset(0)
	r.mu.Unlock()
	awaitEnd(t, keepers...)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.timer != nil {
		t.Error("a timer runs with nothing to retire")
	}
}

func TestDeadIdleKeeperDoesNotFailTheNextCommand(t *testing.T) {
	r := newRunner(t)
	outputOf(t, r, actorSpec())
	pid := idleKeepers(r)[0]
	keeper, _ := os.FindProcess(pid)
	if err := errors.Join(keeper.Kill(), keeper.Release()); err != nil {
		t.Fatal(err)
	}
	awaitEnd(t, pid)
	outputOf(t, r, actorSpec())
}

func TestStopNeverReachesAnotherCommand(t *testing.T) {
	r := newRunner(t)
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for i := range 10 {
				p, err := r.Start(actorSpec("exit=7"))
				if err != nil {
					t.Error(err)
					return
				}
				if i%2 == 0 {
					time.Sleep(time.Duration(i) * time.Millisecond) // Spreads the stops around the exit.
				} else if exit := p.Wait(); exit != (Exit{Code: 7}) {
					t.Errorf("exit %+v", exit)
				}
				p.Stop()
			}
		})
	}
	workers.Wait()
}

func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

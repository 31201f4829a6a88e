package proc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"deskhand/platform/self"
)

// lifeSpan ends what a failed test would leave behind.
const lifeSpan = 2 * time.Minute

// actor is the command of the portable tests. It takes the steps that its arguments name, in order.
func actor() self.Mode { return self.Mode{Name: "actor", Main: act} }

func act(steps []string) int {
	for i, step := range steps {
		rest := steps[i+1:]
		switch verb, value, _ := strings.Cut(step, "="); verb {
		case "args":
			return status(json.NewEncoder(os.Stdout).Encode(rest))
		case "engine": // Runs the remaining steps as Deskhand would, and passes on their output.
			return engine(rest)
		case "spawn", "detach": // Starts the steps in value, and does not wait for them.
			spawn(strings.Split(value, "+"), verb == "detach")
		case "exit":
			code, _ := strconv.Atoi(value)
			return code
		case "say":
			fmt.Println(value)
		case "warn":
			fmt.Fprintln(os.Stderr, value)
		case "pid":
			fmt.Printf("pid %d\n", os.Getpid())
		case "env":
			fmt.Println(os.Getenv(value))
		case "dir":
			names, _ := os.ReadDir(".")
			fmt.Println(names[0].Name())
		case "cat":
			_, _ = io.Copy(os.Stdout, os.Stdin)
		case "flood":
			size, _ := strconv.Atoi(value)
			for block := bytes.Repeat([]byte{'x'}, 32<<10); size > 0; size -= len(block) {
				if _, err := os.Stdout.Write(block[:min(size, len(block))]); err != nil {
					return 1
				}
			}
		case "deaf":
			signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)
		case "polite":
			asked := make(chan os.Signal, 1)
			signal.Notify(asked, os.Interrupt, syscall.SIGTERM)
			fmt.Println("ready")
			<-asked
		case "await":
			repeat(lifeSpan, func() bool { return exists(value) })
		case "touch":
			_ = os.WriteFile(value, nil, 0o600)
		case "killparent":
			parent, _ := os.FindProcess(os.Getppid())
			_ = parent.Kill()
		case "sleep":
			time.Sleep(lifeSpan)
		case "inspect":
			inspect()
		default:
			panic("unknown step " + step)
		}
	}
	return 0
}

func spawn(steps []string, detached bool) {
	cmd := exec.Command(executable(), actorArgs(steps...)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if detached {
		self.Detach(cmd)
	}
	if err := cmd.Start(); err != nil {
		panic(err)
	}
}

func engine(steps []string) int {
	spec := actorSpec(steps...)
	spec.Stdout = os.Stdout
	p, err := NewRunner().Start(spec)
	if err != nil {
		panic(err)
	}
	fmt.Println("left", p.Wait().Left)
	time.Sleep(lifeSpan)
	return 0
}

func actorArgs(steps ...string) []string { return append([]string{"--child=actor"}, steps...) }

func actorSpec(steps ...string) Spec {
	// Without this, a build with the race detector rests for a second before it exits.
	return Spec{Path: executable(), Args: actorArgs(steps...), Env: Setenv(os.Environ(), "GORACE", "atexit_sleep_ms=0")}
}

func executable() string {
	path, _ := os.Executable()
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func status(err error) int {
	if err != nil {
		return 1
	}
	return 0
}

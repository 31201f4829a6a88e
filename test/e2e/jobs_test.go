//go:build linux

package e2e_test

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

// servedAddress finds the address in the ready line of Python's web server.
func servedAddress(output string) string {
	return strings.TrimSuffix(regexp.MustCompile(`127\.0\.0\.1:\d+/`).FindString(output), "/")
}

func TestJobsRunADevelopmentServer(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	o.WriteFile("index.html", "<h1>hello</h1>")
	id := o.start(commandArgs("python3", "-m", "http.server", "--bind", "127.0.0.1", "0"))
	ready := o.await(id, "/) ...")
	address := servedAddress(ready.Stdout)
	o.prints("<h1>hello</h1>", commandArgs("curl", "-sS", "http://"+address))
	if log := o.do("shell.read", rig.Args{"jobId": id, "cursor": ready.Cursor, "until": `"GET / `}); !log.Found || log.State != "running" || !log.Untrusted {
		t.Errorf("the log is %+v", log)
	}
	if got := o.do("shell.stop", rig.Args{"jobId": id}); got.State != "stopped" {
		t.Errorf("stopping gave %+v", got)
	}
	// Another test may be given the port, but not while connections that the server closed linger on it.
	if conn, err := net.Dial("tcp", address); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("the port is not free: %v, %v", conn, err)
	}
	if got := o.await(id, ""); got.State != "stopped" || got.ExitCode != nil || got.Signal != "" {
		t.Errorf("the job is %+v", got)
	}
}

func TestJobsHoldAConversation(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	id := o.start(shArgs(`while read line; do echo "got $line"; done; echo bye >&2; exit 4`))
	for _, args := range []rig.Args{{}, {"waitMs": 20}, {"until": "never", "waitMs": 20}} {
		if got := o.do("shell.read", plusArg(args, "jobId", id)); got.State != "running" || got.Stdout != "" || got.Found || got.ExitCode != nil {
			t.Errorf("%v gave %+v", args, got)
		}
	}
	waiting := o.agent.Go(t.Context(), rig.Request("shell.read", rig.Args{"jobId": id, "waitMs": 300_000}))
	if wrote := o.agent.Must("shell.write", rig.Args{"jobId": id, "text": "é\n"}); wrote["bytes"] != 3.0 {
		t.Errorf("writing gave %v", wrote)
	}
	if got := <-waiting; !strings.Contains(string(got.Result), "got é") {
		t.Errorf("the waiting read gave %s, %+v", got.Result, got.Error)
	}
	cursor := o.await(id, "é\n").Cursor
	o.do("shell.write", rig.Args{"jobId": id, "text": "a.*\n", "close": true})
	o.agent.Fail("shell.write", rig.Args{"jobId": id, "text": "late"}, action.Conflict)

	// The text came before the cursor, so it is the end of the job that ends this wait.
	got := o.do("shell.read", rig.Args{"jobId": id, "cursor": cursor, "until": "é"})
	if got.Found || got.State != "exited" || !got.exited(4) || got.Stdout != "got a.*\n" || got.Stderr != "bye\n" {
		t.Errorf("the last page is %+v", got)
	}
	if stopped := o.do("shell.stop", rig.Args{"jobId": id}); stopped.State != "exited" {
		t.Errorf("stopping it after its end gave %+v", stopped)
	}
	for _, cursor := range []string{"x", "1", "-1:0", "9999:0", "0:0:0"} {
		o.refuses("shell.read", rig.Args{"jobId": id, "cursor": cursor}, action.InvalidArguments, "cursor")
	}
}

func TestJobsWriteToOneThatDoesNotReadEndsWithIt(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	id := o.start(shArgs(`read first; echo "$first"; exec sleep 300`))
	writing := o.agent.Go(t.Context(), rig.Request("shell.write", rig.Args{"jobId": id, "text": "begun\n" + strings.Repeat("x", 2<<20)}))
	o.await(id, "begun")
	o.do("shell.stop", rig.Args{"jobId": id})
	if got := <-writing; got.Status == api.Success {
		t.Errorf("the write claims %s", got.Result)
	}
}

func TestJobsAreTheAgentsOwnAndTheOwnerSeesAll(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	other := o.withAgent("other")
	id, finished := o.start(shArgs("echo 'mine\u202e'; sleep 300")), other.start(commandArgs("false"))
	o.await(id, "mine")
	other.await(finished, "")
	other.agent.Fail("shell.read", rig.Args{"jobId": id}, action.NotFound)
	other.agent.Fail("shell.stop", rig.Args{"jobId": id}, action.NotFound)
	other.agent.Fail("shell.write", rig.Args{"jobId": id, "text": "x"}, action.NotFound)
	if own := other.do("shell.jobs", nil).Jobs; len(own) != 1 || own[0].JobID != finished || !own[0].exited(1) {
		t.Errorf("the other agent sees %+v", own)
	}
	if all := rig.JSON[[]api.Job](o.Rig, "jobs"); len(all) != 2 || all[0].ID != finished || all[1].Agent != "helper" || all[1].State != api.JobRunning {
		t.Errorf("the owner sees %+v", all)
	}
	if table, output := o.MustRun("jobs"), o.MustRun("jobs", "output", id); !strings.Contains(table, id) || strings.Contains(table, "\u202e") || output != `mine\u202e` {
		t.Errorf("the owner reads %q and %q", table, output)
	}
	for _, args := range [][]string{{"stop"}, {"stop", id, "--all"}, {"stop", "nosuchjob"}} {
		if got := o.Run(args...); got.Code == 0 || !strings.Contains(got.Stderr, "jobs") {
			t.Errorf("%q gave %+v", args, got)
		}
	}
	o.MustRun("stop", id)
	if got := o.await(id, ""); got.State != "stopped" || !strings.Contains(got.Reason, "owner") {
		t.Errorf("the agent is told %+v", got)
	}
	o.MustRun("agent", "remove", "other")
	o.withAgent("other").agent.Fail("shell.read", rig.Args{"jobId": finished}, action.NotFound)
}

func TestJobsEndAtTheirDeadline(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	long, brief := o.start(commandArgs("sleep", "300")), o.start(plusArg(commandArgs("sleep", "300"), "timeoutMs", 50))
	o.MustRun("config", "set", "job-deadline", "3s")
	rig.WaitFor(t, "a job to start within its deadline", func() bool {
		return o.agent.Call("shell.start", plusArg(commandArgs("sleep", "300"), "timeoutMs", 600_000)).Status == api.Success
	})
	for _, id := range []string{brief, o.jobs()[0].ID} {
		if got := o.await(id, ""); got.State != "timeout" || got.ExitCode != nil {
			t.Errorf("the job is %+v", got)
		}
	}
	if got := o.do("shell.read", rig.Args{"jobId": long}); got.State != "running" {
		t.Errorf("the first job is %+v", got)
	}
}

func TestJobsNotifyAtTheEndWhenAsked(t *testing.T) {
	t.Parallel()
	d := desktop.X11(t, desktop.WithoutPanel)
	r := rig.New(t, d.Env()...)
	r.Setenv("FOO_TOKEN", `it's "secret"`)
	o := shellOwnerOf(t, r, r.Serve()).withAgent("builder", "--pass-env", "FOO_TOKEN")
	o.await(o.start(commandArgs("true")), "")
	o.start(plusArg(commandArgs("sh", "-c", "exit 2", `it's "secret"`), "notify", true))
	rig.WaitFor(t, "the desktop to show it", func() bool {
		shown, _ := r.Command("sh", "-c", "dunstctl close-all; dunstctl history").Output()
		return strings.Contains(string(shown), "sh failed with exit code 2")
	})
	if kept := rig.JSON[[]api.Notification](r, "notifications"); len(kept) != 1 || kept[0].Agent != "builder" || strings.Contains(kept[0].Body, "secret") {
		t.Errorf("the notifications are %+v", kept)
	}
	rig.WaitFor(t, "the history to have the exit", func() bool {
		exit := rig.JSON[[]api.Call](r, "history")[0].ExitCode
		return exit != nil && *exit == 2
	})
}

func TestJobsPageThroughLongOutput(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	var want, got strings.Builder
	for i := range 30_000 {
		fmt.Fprintln(&want, i, "行")
	}
	id := o.run(plusArg(commandArgs("cat"), "stdin", want.String())).JobID
	for page := (shellAnswer{More: true}); page.More; got.WriteString(page.Stdout) {
		if page = o.do("shell.read", rig.Args{"jobId": id, "cursor": page.Cursor}); page.Lossy || page.SkippedBytes != 0 || len(page.Stdout) > 24<<10 {
			t.Fatalf("a page of %d bytes, lossy %v, after %d skipped", len(page.Stdout), page.Lossy, page.SkippedBytes)
		}
	}
	if got.String() != want.String() {
		t.Errorf("read %d bytes of %d", got.Len(), want.Len())
	}
	if page := o.await(id, "29999 行"); !page.More {
		t.Error("a text that was found further on does not say that there is more")
	}
}

func TestJobsKeepBoundedOutput(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	o.MustRun("agent", "set", "helper", "--allow", "shell,files")
	flood := o.run(shArgs(`echo first; yes | head -c 100000000; echo the error`))
	if !strings.HasPrefix(flood.Stdout, "first\n") || !strings.HasSuffix(flood.Stdout, "y\nthe error\n") || !flood.Truncated || flood.StdoutBytes != 100_000_016 {
		t.Errorf("%d bytes gave %.20q", flood.StdoutBytes, flood.Stdout)
	}
	if kept := flood.StdoutBytes - o.do("shell.read", rig.Args{"jobId": flood.JobID}).SkippedBytes; kept < 8<<20 || kept > 8<<20+64<<10 {
		t.Errorf("%d bytes are kept", kept)
	}
	o.refuses("fs.write", rig.Args{"path": "copy", "fromJob": flood.JobID}, action.Conflict, "no longer whole")

	// Nine running jobs want 72 MiB of the 64.
	var running []string
	for range 9 {
		id := o.start(shArgs(`head -c 8388608 /dev/zero; exec sleep 300`))
		rig.WaitFor(t, "the job's output", func() bool {
			return o.agent.Call("shell.read", rig.Args{"jobId": id, "cursor": "8388608:0"}).Status == api.Success
		})
		running = append(running, id)
	}
	if page := o.do("shell.read", rig.Args{"jobId": flood.JobID}); page.SkippedBytes != flood.StdoutBytes || page.Stdout != "" || page.More {
		t.Errorf("of the finished output only %d bytes went", page.SkippedBytes)
	}
	skipped := 0
	for _, id := range running {
		skipped += o.do("shell.read", rig.Args{"jobId": id}).SkippedBytes
	}
	if skipped < 8<<20 || skipped > 8<<20+64<<10 {
		t.Errorf("the running jobs lost %d bytes", skipped)
	}
	o.prints("still\n", commandArgs("echo", "still"))
}

//go:build linux

package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

func TestRunningAnswersWithHowTheCommandEnded(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	got := o.run(shArgs(`pwd; echo oops >&2; exit 3`))
	if !got.exited(3) || got.Cwd != o.Work || got.Stdout != o.Work+"\n" || got.Stderr != "oops\n" || got.StderrBytes != 5 || !got.Untrusted || got.Truncated {
		t.Errorf("got %+v", got)
	}
	if got := o.run(shArgs(`kill -KILL $$`)); got.ExitCode != nil || got.Signal != "SIGKILL" {
		t.Errorf("got %+v", got)
	}
	o.prints("é\n", plusArg(commandArgs("cat"), "stdin", "é\n"))
	o.prints("", plusArg(commandArgs("true"), "stdin", strings.Repeat("x", 1<<20)))
	o.prints("[$HOME][*][a b][][&&][>x][é\n]", commandArgs("printf", "[%s]", "$HOME", "*", "a b", "", "&&", ">x", "é\n"))
	if o.hasFile("x") {
		t.Error("an argument made a file")
	}
	o.WriteFile("crlf", "#!/bin/sh\r\n")
	o.refuses("shell.run", rig.Args{"command": "crlf", "binDir": "."}, action.Failed, "Windows line end")
}

func TestRunningRefusesWhatIsNotAProgramWithArguments(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	o.WriteFile("x", "#!/bin/sh\ntouch started\n")
	for _, name := range []string{"shell.run", "shell.start", "shell.which"} {
		for _, command := range []string{"touch started", "git status", "/bin/ls", "./x", `..\x`, "a|b", "$SHELL", "*", ""} {
			o.refuses(name, rig.Args{"command": command}, action.InvalidArguments, `{"command":`)
		}
		o.agent.Fail(name, rig.Args{"command": "x", "cwd": ".."}, action.PermissionDenied)
		o.agent.Fail(name, rig.Args{"command": "ls", "binDir": "/usr/bin"}, action.PermissionDenied)
	}
	for _, c := range []struct {
		name  string
		value any
		hint  string
	}{
		{"args", `["started"]`, `["`},
		{"timeoutMs", "500", "number"},
		{"timeoutMs", -1, "timeoutMs"},
		{"args", []string{"started", "a\x00"}, "NUL"},
		{"args", []string{"started", strings.Repeat("a", 3<<20)}, "too long"},
		{"stdin", strings.Repeat("a", 5<<20), "Send less"},
		{"env", rig.Args{"PATH": "."}, "binDir"},
		{"env", rig.Args{"DESKHAND_AGENT": "other"}, "DESKHAND_"},
		{"encoding", "klingon", "big5"},
	} {
		o.refuses("shell.run", plusArg(commandArgs("touch", "started"), c.name, c.value), action.InvalidArguments, c.hint)
	}
	if o.hasFile("started") {
		t.Error("a refused command ran")
	}
}

func TestRunningFindsTheOwnersToolsAndTheProjectsOwn(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	names := []string{"g++", "python3.11", "7z", "工具", "pip"}
	for _, name := range names {
		r.WriteFile("global/"+name, "#!/bin/sh\necho global "+name+"\n")
	}
	own := r.WriteFile(".venv/bin/pip", "#!/bin/sh\necho own\n")
	r.WriteFile("gradlew", "#!/bin/sh\necho gradle\n")
	r.Setenv("PATH", ".::.venv/bin:"+r.Work+"/global:"+os.Getenv("PATH"))
	o := shellOwnerOf(t, r, r.Serve())

	for _, name := range names {
		o.prints("global "+name+"\n", commandArgs(name))
		if got := o.do("shell.which", rig.Args{"command": name}); !got.Found || got.Path != filepath.Join(r.Work, "global", name) {
			t.Errorf("%s is %+v", name, got)
		}
	}
	o.refuses("shell.run", commandArgs("gradlew"), action.NotFound, "binDir")
	if got := o.do("shell.which", rig.Args{"command": "gradlew"}); got.Found || got.Path != "" {
		t.Errorf("the working folder was searched: %+v", got)
	}
	o.prints("gradle\n", rig.Args{"command": "gradlew", "binDir": "."})
	o.prints("own\n", rig.Args{"command": "pip", "binDir": ".venv/bin"})
	o.prints("own\n", rig.Args{"command": "env", "args": []string{"pip"}, "cwd": ".venv", "binDir": "bin"})
	if got := o.do("shell.which", rig.Args{"command": "pip", "binDir": ".venv/bin"}); got.Path != own {
		t.Errorf("pip is %+v", got)
	}
}

func TestRunningWaitsForNoPagerEditorOrInput(t *testing.T) {
	t.Parallel()
	const hang = "sleep 300 #"
	o := newShellOwner(t, "EDITOR="+hang, "GIT_EDITOR="+hang, "PAGER="+hang, "GIT_PAGER="+hang)
	o.run(shArgs(`git init -qb main; git config user.name a; git config user.email a@a.test; echo 0 >f; git add f; git commit -m first
		git branch side; echo 1 >f; git commit -am second; git switch side; echo 2 >f; git commit -am third; git rebase main; echo 3 >f; git add f`))
	if got := o.run(commandArgs("git", "rebase", "--continue")); !got.exited(0) {
		t.Errorf("rebase gave %+v", got)
	}
	o.prints("third\nsecond\nfirst\n", commandArgs("git", "--paginate", "log", "--format=%s"))
	if got := o.run(commandArgs("git", "commit", "--allow-empty")); !got.exited(1) || !strings.Contains(got.Stderr, "empty commit message") {
		t.Errorf("commit gave %+v", got)
	}
	o.prints("", commandArgs("cat"))
	o.prints("0\n1\n2\n", shArgs(`ls /proc/$$/fd; :`))
}

func TestRunningTurnsOutputIntoText(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	const big5 = `\244\244\244\345`
	o.prints("中文", commandArgs("printf", `\377\376\055\116\207\145`))
	o.prints("中文", plusArg(commandArgs("printf", big5), "encoding", "big5"))
	o.prints("red", commandArgs("printf", `\033]0;title\007\033[31mred\033[0m`))
	unknown := o.run(commandArgs("printf", big5))
	if again := o.do("shell.read", rig.Args{"jobId": unknown.JobID, "encoding": "big5"}); !unknown.Lossy || again.Lossy || again.Stdout != "中文" {
		t.Errorf("first %+v, and then %+v", unknown, again)
	}
	for _, shift := range []string{"", "a", "aa"} {
		got := o.run(plusArg(commandArgs("cat"), "stdin", shift+strings.Repeat("中", 20_000)+shift))
		if !got.Truncated || got.Lossy || strings.Contains(got.Stdout, "\ufffd") || len(got.Stdout) > 24<<10 || !strings.Contains(got.Stdout, "left out") {
			t.Errorf("%d bytes, truncated %v, lossy %v", len(got.Stdout), got.Truncated, got.Lossy)
		}
	}
}

func TestRunningTimeoutKeepsTheOutputAndIsNeverASuccess(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	got := o.timeOut(shArgs(`trap 'echo tidied; exit 0' TERM; echo warning >&2; echo ready; while :; do sleep 1; done`), "ready")
	if got.ExitCode != nil || got.Stdout != "ready\ntidied\n" || !strings.HasPrefix(got.Stderr, "warning\n") || !got.Untrusted {
		t.Errorf("the details are %+v", got)
	}
	if page := o.await(got.JobID, ""); page.State != "timeout" || page.ExitCode != nil {
		t.Errorf("read later, it is %+v", page)
	}
	o.MustRun("config", "set", "run-deadline", "1s")
	o.refuses("shell.run", plusArg(commandArgs("sleep", "300"), "timeoutMs", 1<<53), action.Timeout, "1s")
}

func TestRunningKeepsSecretsUnlessTheyArePassed(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t, "FOO_API_KEY=key-of-foo", "DATABASE_URL=postgres://me:hunter2@db.test", "FAVOURITE=tea",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.https://me:hunter2@git.test/.insteadOf", "GIT_CONFIG_VALUE_0=https://git.test/")
	script := `echo "$FOO_API_KEY,$DATABASE_URL,$FAVOURITE,$DESKHAND_AGENT"`
	o.prints(",,tea,helper\n", shArgs(script))
	if got := o.run(shArgs(`env && cat /proc/$PPID/environ && git config --list`)); !got.exited(0) || strings.Contains(got.Stdout, "hunter2") {
		t.Errorf("got %+v", got)
	}
	o.withAgent("trusted", "--pass-env", "FOO_API_KEY").prints("key-of-foo,,tea,trusted\n", shArgs(script))
	o.prints(",,coffee,helper\n", plusArg(shArgs(script), "env", rig.Args{"FAVOURITE": "coffee"}))
	if history := o.MustRun("history", "--json"); strings.Contains(history, "key-of-foo") || !strings.Contains(history, "***,,tea,trusted") {
		t.Errorf("the history is %s", history)
	}
}

func TestRunningLimitsHoldForEachAgent(t *testing.T) {
	t.Parallel()
	o := newShellOwner(t)
	var last string
	for range 16 {
		last = o.start(commandArgs("sleep", "300"))
	}
	o.refuses("shell.start", commandArgs("true"), action.RateLimited, "16 jobs")
	var answers []<-chan api.Response
	for range 64 {
		answers = append(answers, o.agent.Go(t.Context(), rig.Request("shell.run", plusArg(commandArgs("sleep", "300"), "timeoutMs", 300_000))))
	}
	rig.WaitFor(t, "all to start", func() bool { return len(o.jobs()) == 16+64 })
	o.refuses("shell.run", commandArgs("true"), action.RateLimited, "64 commands")
	o.withAgent("other").prints("", commandArgs("true"))

	o.do("shell.stop", rig.Args{"jobId": last})
	o.start(commandArgs("true"))
	o.MustRun("stop", "--all")
	if slices.ContainsFunc(answers, func(answer <-chan api.Response) bool { return (<-answer).Status != api.Cancelled }) {
		t.Error("a stopped command was not cancelled")
	}
	o.prints("", commandArgs("true"))
}

func TestRunningFromTheDesktopHasTheLoginShellsTools(t *testing.T) {
	t.Parallel()
	d := desktop.X11(t, desktop.WithoutNotifications)
	r := rig.New(t, d.Env()...)
	r.Setenv("SHELL", "/bin/sh")
	r.WriteFile("tools/greet", "#!/bin/sh\necho hello $FAVOURITE $LOGIN_TOKEN\n")
	gate := filepath.Join(r.Work, "gate")
	profile := "echo Welcome; echo PATH=/nowhere\nuntil test -e '" + gate + "'; do sleep 0.05; done\n" +
		"export PATH='" + r.Work + "/tools':$PATH FAVOURITE=tea LOGIN_TOKEN=secret\n"
	if err := os.WriteFile(filepath.Join(r.Home, ".profile"), []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}

	// The login script hangs until the gate opens.
	o := shellOwnerOf(t, r, r.StartTray("--background"))
	o.prints("works\n", commandArgs("echo", "works"))
	o.agent.Fail("shell.run", commandArgs("greet"), action.NotFound)
	o.MustRun("quit")
	rig.WaitFor(t, "the app and its login shell to end", func() bool { return o.engine.Ended() && len(o.processesWith("DESKHAND_READING_ENV=1")) == 0 })

	r.WriteFile("gate", "")
	r.StartTray("--background")
	o.agent = r.Agent("helper")
	rig.WaitFor(t, "the tool to be found", func() bool { return o.do("shell.which", rig.Args{"command": "greet"}).Found })
	o.prints("hello tea\n", commandArgs("greet"))
}

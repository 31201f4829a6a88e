//go:build linux

package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/rig"
)

// crash ends the engine with no chance to save anything, and starts another.
func (s *site) crash() {
	s.engine.Kill()
	s.engine = s.Serve()
}

// busy gives the agent a call, a job and a leftover, and returns the call's answer and the three processes.
func (s *site) busy(agent *rig.Agent) (<-chan api.Response, []int) {
	s.t.Helper()
	answer, call := s.sleeper(s.t.Context(), agent, "call")
	job, leftover := agent.Name+"-job", agent.Name+"-leftover"
	agent.Must("shell.start", rig.Args{"command": "sh", "args": []string{"-c", `echo $$ >"$0"; exec sleep 600`, job}})
	agent.Must("shell.run", rig.Args{"command": "sh", "args": []string{"-c", `sleep 600 & echo $! >"$0"`, leftover}})
	return answer, []int{call, s.pidIn(job), s.pidIn(leftover)}
}

func (s *site) allRun(pids []int) bool {
	return !slices.ContainsFunc(pids, func(pid int) bool { return !s.runs(pid) })
}

func TestControlPauseHoldsAtOnceAndAcrossRestarts(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell")
	answer, pid := s.sleeper(t.Context(), s.agent, "before")
	s.MustRun("pause")
	s.agent.Fail("shell.run", `{"command":"touch","args":["ran"]}`, action.Paused)
	if !s.runs(pid) || s.exists("ran") || s.newestCall().Code != action.Paused {
		t.Error("a pause must refuse and record the new call, and leave the old one running")
	}
	s.says(s.MustRun("stop", "--all"), "stopped: 1")
	s.ends(answer, action.Cancelled)

	s.crash()
	s.agent.Fail("agent.info", nil, action.Paused)
	s.MustRun("resume")
	s.agent.Must("agent.info", nil)
	s.crash()
	s.agent.Must("agent.info", nil)
}

func TestControlRevokingEndsAllThatAnAgentStarted(t *testing.T) {
	t.Parallel()
	for recorded, c := range map[string]struct {
		command []string
		status  int
	}{
		"settings.agent.set":    {[]string{"agent", "set", "helper", "--allow", "files"}, 200},
		"settings.agent.rotate": {[]string{"agent", "token", "helper", "--rotate"}, 401},
		"settings.agent.remove": {[]string{"agent", "remove", "helper"}, 401},
	} {
		t.Run(recorded, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, "--allow", "shell,app")
			answer, pids := s.busy(s.agent)
			_, others := s.busy(s.AddAgent("other", "--allow", "shell", "--folder", s.Work))
			s.MustRun("agent", "set", "helper", "--allow", "shell")
			if !s.allRun(pids) {
				t.Fatal("losing another capability ended a command")
			}

			s.MustRun(c.command...)
			if slices.ContainsFunc(pids, s.runs) || !s.allRun(others) {
				t.Errorf("of the agent's %v some run, or of the other's %v some do not", pids, others)
			}
			s.says(s.ends(answer, action.Cancelled).Error.Message, "the owner")
			if line := s.newestCall(); line.Action != recorded || line.Agent != "" {
				t.Errorf("the history ends with %+v", line)
			}
			s.says(s.gets(c.status, "POST", api.CallPath, touchCall).body, "PERMISSION_DENIED")
			s.MustRun("stop", "--all")
			s.crash()
			s.says(s.gets(c.status, "POST", api.CallPath, touchCall).body, "PERMISSION_DENIED")
		})
	}
}

func TestControlTokens(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	rotated := s.MustRun("agent", "token", "helper", "--rotate")
	s.gets(200, "POST", api.CallPath, infoCall, "Authorization", "Bearer "+rotated)
	s.crash()
	s.gets(200, "POST", api.CallPath, infoCall, "Authorization", "Bearer "+rotated)
	for _, path := range []string{string(s.Data), s.Data.OwnerToken(), s.Data.AgentToken("helper")} {
		if info, err := os.Stat(path); err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
	s.MustRun("agent", "remove", "helper")
	s.AddAgent("helper")
	s.gets(401, "POST", api.CallPath, infoCall, "Authorization", "Bearer "+rotated)
}

func TestControlTakesAwayButNeverGrantsWhatCannotBeSaved(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell")
	answer, pids := s.busy(s.agent)
	s.must(os.Chmod(s.Data.Settings(), 0o400))
	unsaved := func(command ...string) {
		t.Helper()
		result := s.Run(command...)
		if s.says(result.Stderr, "could not be saved"); result.Code != 0 {
			t.Errorf("%v exited with %d", command, result.Code)
		}
	}

	s.says(s.Run("agent", "set", "helper", "--allow", "shell,files").Stderr, "nothing was changed")
	s.agent.Fail("fs.list", `{"path":"."}`, action.PermissionDenied)
	unsaved("agent", "set", "helper", "--allow", "none")
	if s.ends(answer, action.Cancelled); slices.ContainsFunc(pids, s.runs) {
		t.Error("a command outlived its grant")
	}
	unsaved("pause")
	s.agent.Fail("agent.info", nil, action.Paused)
	unsaved("agent", "remove", "helper")
	s.says(s.MustRun("status"), "could not be saved")
	s.crash()
	s.gets(401, "POST", api.CallPath, infoCall)
}

func TestControlAnAgentCannotActAsTheOwnerOrAnother(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell")
	other := s.AddAgent("other", "--allow", "files")
	s.must(os.Link(s.Console(), filepath.Join(s.Work, "deskhand")))
	type outcome struct {
		ExitCode       int
		Stdout, Stderr string
	}
	run := func(args ...string) outcome {
		return rig.Must[outcome](s.agent, "shell.run", rig.Args{"command": "deskhand", "binDir": ".", "args": args})
	}
	for _, args := range [][]string{
		{"agent", "set", "helper", "--allow", "shell,app"}, {"agent", "add", "new"}, {"agent", "token", "other"}, {"agent", "remove", "other"},
		{"history", "--clear"}, {"history", "--export", "calls.csv"}, {"approve", "x"}, {"config", "set", "retention", "1s"},
		{"resume"}, {"stop", "--all"}, {"quit"}, {"serve", "--port", "0"}, {"connect", "cursor"},
		{"call", "agent.info", "--agent", "other"}, {"mcp", "--agent", "other"},
	} {
		got := run(args...)
		if s.says(got.Stderr, `started by the agent "helper"`); got.ExitCode == 0 || got.Stdout != "" {
			t.Errorf("%v gave %+v", args, got)
		}
	}
	s.says(run("call", "agent.info").Stdout, `"name": "helper"`)
	s.agent.Fail("shell.run", `{"command":"true","env":{"DESKHAND_AGENT":""}}`, action.InvalidArguments)
	s.agent.Fail("app.list", nil, action.PermissionDenied)
	other.Must("agent.info", nil)
}

func TestControlCommandLists(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell", "--command", "touch 'a b'", "--command", "echo hi ...")
	s.WriteFile("tools/echo", "#!/bin/sh\ntouch ran\n")
	for _, name := range []string{"shell.run", "shell.start"} {
		s.agent.Must(name, `{"command":"touch","args":["a b"]}`)
		s.agent.Must(name, `{"command":"echo","args":["hi","there"]}`)
		for _, unlisted := range []string{
			`{"command":"touch","args":["a b","ran"]}`, `{"command":"touch","args":["a","b"]}`, `{"command":"echo"}`,
			`{"command":"echo","args":["hi"],"env":{"A":"1"}}`, `{"command":"echo","args":["hi"],"binDir":"tools"}`,
		} {
			s.says(s.agent.Fail(name, unlisted, action.PermissionDenied).Message, "command list")
		}
	}
	s.says(string(s.agent.Call("agent.info", nil).Result), `"commands":"listed"`, `"commandList":["touch 'a b'","echo hi ..."]`)

	s.MustRun("agent", "set", "helper", "--command", "none")
	s.agent.Fail("shell.run", `{"command":"echo","args":["hi"]}`, action.PermissionDenied)
	if s.exists("ran") {
		t.Error("an unlisted command ran")
	}
	s.MustRun("agent", "set", "helper", "--commands", "any")
	s.agent.Must("shell.run", `{"command":"echo"}`)
}

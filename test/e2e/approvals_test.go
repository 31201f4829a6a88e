//go:build linux

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/rig"
)

func askingSite(t *testing.T) *site { return newSite(t, "--allow", "shell", "--commands", "ask") }

func (s *site) waiting() []api.Approval { return rig.Do(s.Rig, api.ListApprovals, api.None{}) }

// asks sends a call, and returns once that is the one which waits for the owner.
func (s *site) asks(req api.Request) (answer <-chan api.Response, id string) {
	s.t.Helper()
	answer = s.agent.Go(s.t.Context(), req)
	rig.WaitFor(s.t, "the call to wait or end", func() bool { return len(s.waiting()) > 0 || len(answer) > 0 })
	if len(answer) > 0 {
		s.t.Fatalf("the owner was not asked: %+v", <-answer)
	}
	return answer, s.waiting()[0].ID
}

func touching(names ...string) api.Request {
	return rig.Request("shell.run", rig.Args{"command": "touch", "args": names})
}

func TestApprovalsOnceAlwaysAndDeny(t *testing.T) {
	t.Parallel()
	s := askingSite(t)
	dry := touching("x")
	dry.DryRun = true
	s.says(string(s.ends(s.agent.Go(t.Context(), dry), "").Result), `"needsApproval":true`)

	answer, id := s.asks(touching("x"))
	s.MustRun("deny", id)
	if s.ends(answer, action.NotApproved); s.exists("x") || s.newestCall().Code != action.NotApproved {
		t.Fatal("a denied call must be recorded, and not run")
	}

	answer, id = s.asks(touching("x"))
	s.MustRun("approve", id)
	if s.ends(answer, ""); !s.exists("x") {
		t.Fatal("the approved call did not run")
	}

	answer, next := s.asks(touching("x"))
	s.says(s.Run("approve", id).Stderr, "nothing runs")
	s.MustRun("approve", next, "--always")
	s.ends(answer, "")
	s.crash()
	s.ends(s.agent.Go(t.Context(), touching("x")), "")

	for _, other := range []api.Request{touching("x", "y"), touching("y"), rig.Request("shell.start", `{"command":"touch","args":["y"]}`)} {
		answer, id = s.asks(other)
		s.MustRun("deny", id)
		s.ends(answer, action.NotApproved)
	}
	if s.exists("y") {
		t.Error("an approval let another command run")
	}
}

func TestApprovalsShowTheWholeCall(t *testing.T) {
	t.Parallel()
	s := askingSite(t)
	program, err := exec.LookPath("sh")
	s.must(err)
	req := rig.Request("shell.run", `{"command":"sh","args":["-c","cat\n#\u001b[2K\u202e",""],"stdin":"typed","env":{"A":"1"}}`)
	req.Reason = "because\n  program   /bin/true"
	answer, id := s.asks(req)
	s.says(s.MustRun("approvals"), id+": helper", "program   "+program+"\n", `argument  "cat\n#\x1b[2K\u202e"`, `argument  ""`,
		"folder    "+s.Work, "input     typed", "variable  A=1", `reason    because\n  program`, "`deskhand approve "+id+"`")
	s.says(s.Run("approve", id, "--always").Stderr, "cannot be allowed always")
	s.MustRun("approve", id)
	s.says(string(s.ends(answer, "").Result), `"stdout":"typed"`)

	answer, id = s.asks(rig.Request("shell.run", `{"command":"echo","args":["https://me:pw@git.test"]}`))
	s.says(s.Run("approve", id, "--always").Stderr, "a secret")
	s.MustRun("deny", id)
	s.ends(answer, action.NotApproved)

	s.asks(rig.Request("shell.start", `{"command":"sh"}`))
	s.says(s.MustRun("approvals"), "can send it input", "can run other programs", "[--always]")
}

func TestApprovalsALateAnswerRunsNothing(t *testing.T) {
	t.Parallel()
	s := askingSite(t)
	hurried := `{"command":"touch","args":["x"],"timeoutMs":200}`
	s.says(s.agent.Fail("shell.run", hurried, action.NotApproved).Message, "did not answer in time")

	req := touching("x")
	req.ID = "given-up"
	answer, id := s.asks(req)
	s.must(s.agent.Client.Cancel(t.Context(), req.ID))
	s.ends(answer, action.Cancelled)
	if late := s.Run("approve", id, "--always"); late.Code == 0 || len(s.waiting()) > 0 || s.exists("x") {
		t.Errorf("a late answer gave %+v", late)
	}
	s.agent.Fail("shell.run", hurried, action.NotApproved)
}

func TestApprovalsDoNotFitWhatChangedMeanwhile(t *testing.T) {
	t.Parallel()
	const script = "#!/bin/sh\ntouch \"$MARK\"\n"
	for name, c := range map[string]struct {
		change func(*site)
		code   action.Code
	}{
		"the program is rewritten":    {func(s *site) { s.WriteFile("second/tool", script+"# more\n") }, action.NotApproved},
		"another comes first on PATH": {func(s *site) { s.WriteFile("first/tool", script) }, action.NotApproved},
		"the folder leads elsewhere": {func(s *site) {
			s.must(os.Remove(filepath.Join(s.Work, "here")))
			s.must(os.Symlink(".", filepath.Join(s.Work, "here")))
		}, action.NotApproved},
		"the folder is taken away": {func(s *site) { s.MustRun("agent", "set", "helper", "--folder", s.Bin) }, action.NotFound},
		"the owner pauses":         {func(s *site) { s.MustRun("pause") }, action.Paused},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Setenv("PATH", r.Work+"/first:"+r.Work+"/second:"+os.Getenv("PATH"))
			r.Setenv("MARK", r.Work+"/ran")
			r.WriteFile("second/tool", script)
			s := siteOn(t, r, "--allow", "shell", "--commands", "ask")
			s.must(os.Symlink("second", filepath.Join(s.Work, "here")))
			answer, id := s.asks(rig.Request("shell.run", `{"command":"tool","cwd":"here"}`))
			c.change(s)
			s.MustRun("approve", id)
			if s.ends(answer, c.code); s.exists("ran") {
				t.Error("it ran")
			}
		})
	}
}

func TestApprovalsAreBoundedAndEndWithTheGrant(t *testing.T) {
	t.Parallel()
	s := askingSite(t)
	var answers []<-chan api.Response
	for range 16 {
		answers = append(answers, s.agent.Go(t.Context(), touching("x")))
	}
	rig.WaitFor(t, "all to wait", func() bool { return len(s.waiting()) == len(answers) })
	s.ends(s.agent.Go(t.Context(), touching("x")), action.RateLimited)
	s.MustRun("agent", "set", "helper", "--allow", "none")
	for _, answer := range answers {
		s.ends(answer, action.Cancelled)
	}
	if left := s.waiting(); len(left) > 0 {
		t.Errorf("%d still wait", len(left))
	}
}

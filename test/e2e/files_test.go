//go:build linux

package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"deskhand/core/action"
	"deskhand/test/rig"
)

func (s *site) holds(name, want string) {
	s.t.Helper()
	if got := s.content(name); got != want {
		s.t.Errorf("%s holds %.100q (%d bytes), want %.100q", name, got, len(got), want)
	}
}

// answers makes a call that must succeed, with each part in the JSON of its result.
func (s *site) answers(name string, arguments any, parts ...string) {
	s.t.Helper()
	s.says(string(s.ends(s.agent.Go(s.t.Context(), rig.Request(name, arguments)), "").Result), parts...)
}

func TestFilesWriteReadEditAndList(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "files")
	s.answers("fs.write", `{"path":"a/b/notes.txt","content":"one\n"}`, `"bytes":4`)
	s.agent.Fail("fs.write", `{"path":"a/b/notes.txt","content":""}`, action.Conflict)
	s.agent.Fail("fs.write", `{"path":"a/b/notes.txt","mode":"overwrite"}`, action.InvalidArguments)
	s.agent.Must("fs.write", `{"path":"a/b/notes.txt","content":"two\ntwo\n","mode":"append"}`)
	s.answers("fs.read", `{"path":"a/b/notes.txt","line":2,"lines":1}`, `"content":"two\n"`, `"truncated":true`, `"nextLine":3`, `"untrusted":true`)

	s.agent.Fail("fs.edit", `{"path":"a/b/notes.txt","old":"two","new":"2"}`, action.Ambiguous)
	s.holds("a/b/notes.txt", "one\ntwo\ntwo\n")
	s.answers("fs.edit", `{"path":"a/b/notes.txt","old":"two","new":"2","all":true}`, `"replacements":2`)
	s.holds("a/b/notes.txt", "one\n2\n2\n")

	script := s.WriteFile("old.txt", "caf\xe9\r\nfirst\r\nsecond\r\n")
	s.must(os.Chmod(script, 0o751))
	s.agent.Must("fs.edit", `{"path":"old.txt","old":"first\nsecond","new":"1\n2"}`)
	s.holds("old.txt", "caf\xe9\r\n1\r\n2\r\n")
	if info, err := os.Stat(script); err != nil || info.Mode() != 0o751 {
		t.Errorf("the mode changed: %v, %v", info, err)
	}
	s.answers("fs.read", `{"path":"old.txt"}`, `"lossy":true`)
	s.answers("fs.read", `{"path":"old.txt","encoding":"latin1"}`, "café", `"lossy":false`)
	s.answers("fs.list", `{"path":".","glob":"**/*.txt","sort":"size","limit":1}`, `old.txt"`, `"total":2`, `"untrusted":true`)

	s.agent.Must("fs.write", `{"path":"old.txt","content":"","mode":"overwrite"}`)
	s.holds("old.txt", "")
}

func TestFilesDryRunsMakeEveryCheck(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "files")
	s.WriteFile("notes", "one")
	dry := func(name, arguments string, code action.Code) {
		t.Helper()
		request := rig.Request(name, arguments)
		request.DryRun = true
		s.ends(s.agent.Go(t.Context(), request), code)
	}
	dry("fs.read", `{"path":"missing"}`, action.NotFound)
	dry("fs.read", `{"path":"notes"}`, "")
	dry("fs.edit", `{"path":"notes","old":"two","new":"2"}`, action.NotFound)
	dry("fs.edit", `{"path":"notes","old":"one","new":"1"}`, "")
	dry("fs.write", `{"path":"notes","content":"1"}`, action.Conflict)
	s.holds("notes", "one")
}

func TestFilesFromJobStandsInForARedirect(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell,files")
	save := func(path, script string) rig.Args {
		return rig.Args{"path": path, "fromJob": s.agent.Must("shell.run", rig.Args{"command": "sh", "args": []string{"-c", script}})["jobId"]}
	}
	var want strings.Builder
	for n := range 100_000 {
		fmt.Fprintln(&want, n+1)
	}
	whole := save("out", `seq 100000; printf '\377\033[0m'; echo noise >&2`)
	s.agent.Must("fs.write", whole)
	s.holds("out", want.String()+"\xff\x1b[0m")

	whole["path"] = "never"
	s.AddAgent("other", "--allow", "shell,files", "--folder", s.Work).Fail("fs.write", whole, action.NotFound)
	running := s.agent.Must("shell.start", `{"command":"cat"}`)["jobId"]
	for _, partial := range []rig.Args{save("never", "head -c 20000000 /dev/zero"), {"path": "never", "fromJob": running}} {
		if response := s.agent.Call("fs.write", partial); response.Error == nil || s.exists("never") {
			t.Errorf("a part of the output was saved: %s", response.Result)
		}
	}
}

func TestFilesStayInApprovedFolders(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, name := range []string{"b/in", "b/.git/config", "bc/out", "manual/page"} {
		s.WriteFile(name, "old")
	}
	for link, target := range map[string]string{"alias": "b", "b/exit": "../bc", "b/settings": ".git/config", "b/dangling": "../bc/new"} {
		s.must(os.Symlink(target, filepath.Join(s.Work, link)))
	}
	s.MustRun("agent", "set", "helper", "--allow", "shell,files", "--folder", "alias", "--read-folder", "manual")
	refusesChanges := func(path, reason string) {
		t.Helper()
		s.says(s.agent.Fail("fs.write", rig.Args{"path": path, "content": "new", "mode": "overwrite"}, action.PermissionDenied).Message, reason)
		s.says(s.agent.Fail("fs.edit", rig.Args{"path": path, "old": "old", "new": "new"}, action.PermissionDenied).Message, reason)
	}

	for _, path := range []string{"in", s.Work + "/b/in", s.Work + "/alias/in", s.Work + "/manual/page"} {
		s.answers("fs.read", rig.Args{"path": path}, `"old"`)
	}
	for _, path := range []string{"exit/out", "../bc/out", s.Work + "/bc/out", "dangling", "~/.profile", s.Data.OwnerToken()} {
		s.agent.Fail("fs.read", rig.Args{"path": path}, action.PermissionDenied)
		refusesChanges(path, "outside")
	}
	for _, folder := range []string{"exit", s.Work + "/bc"} {
		s.agent.Fail("fs.list", rig.Args{"path": folder}, action.PermissionDenied)
		s.agent.Fail("shell.run", rig.Args{"command": "true", "cwd": folder}, action.PermissionDenied)
	}
	refusesChanges(".git/config", "run as programs")
	refusesChanges("settings", "run as programs")
	refusesChanges("../manual/page", "only read")
	for _, name := range []string{"b/.git/config", "bc/out", "manual/page"} {
		s.holds(name, "old")
	}
}

func TestFilesCannotBeGrantedOnTheHomeOrDataFolder(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "files")
	s.must(os.Symlink(s.Home, filepath.Join(s.Work, "home")))
	for folder, reason := range map[string]string{
		"~": "home folder", filepath.Dir(s.Home): "home folder", "home": "home folder", string(s.Data): "data folder", s.Data.Tokens(): "data folder",
	} {
		for _, flag := range []string{"--folder", "--read-folder"} {
			s.says(s.Run("agent", "add", "wide", "--allow", "files", flag, folder).Stderr, "cannot be combined", reason)
		}
	}
	wide := s.AddAgent("wide", "--allow", "shell", "--folder", "~")
	s.says(s.Run("agent", "set", "wide", "--allow", "shell,files").Stderr, "cannot be combined")
	wide.Fail("fs.list", `{"path":"~"}`, action.PermissionDenied)
}

func TestFilesThatAreNotPlainText(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "files")
	s.must(syscall.Mkfifo(filepath.Join(s.Work, "fifo"), 0o600))
	s.says(s.agent.Fail("fs.read", `{"path":"fifo"}`, action.InvalidArguments).Message, "pipe")
	s.agent.Fail("fs.write", `{"path":"fifo","content":"x","mode":"append"}`, action.InvalidArguments)

	s.WriteFile("image", "\x89PNG\x00\x00")
	s.answers("fs.read", `{"path":"image"}`, `"binary":true`, `"size":6`, `"content":""`)

	s.must(os.Truncate(s.WriteFile("huge", strings.Repeat("line\n", 20_000)), 10<<30))
	s.answers("fs.read", `{"path":"huge"}`, `"truncated":true`, `"size":10737418240`, `"nextOffset"`)
	s.agent.Fail("fs.edit", `{"path":"huge","old":"line","new":""}`, action.InvalidArguments)
	s.peakedUnder(100)
}

//go:build linux

package e2e_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/home"
	"deskhand/test/rig"
)

func faultFree(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func faultsRead(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	faultFree(t, err)
	return data
}

func faultsAwaitFile(t testing.TB, path string) {
	t.Helper()
	rig.WaitFor(t, path, func() bool { _, err := os.Stat(path); return err == nil })
}

// faultsSay checks the exit code of the console program, and what it printed as errors or warnings.
func faultsSay(t testing.TB, got rig.Result, code int, wants ...string) {
	t.Helper()
	if got.Code != code || slices.ContainsFunc(wants, func(want string) bool { return !strings.Contains(got.Stderr, want) }) {
		t.Errorf("want exit %d and %q, got %+v", code, wants, got)
	}
}

func faultsNotice(r *rig.Rig, kind api.NoticeKind) string {
	for _, notice := range rig.Do(r, api.GetStatus, api.None{}).Notices {
		if notice.Kind == kind {
			return notice.Message
		}
	}
	return ""
}

// faultsHeldCall starts a command, and returns what lets it finish and gives its answer.
func faultsHeldCall(t *testing.T, r *rig.Rig, agent *rig.Agent) (finish func() api.Response) {
	script := "touch started; until [ -e finish ]; do sleep 0.02; done; echo finished"
	req := rig.Request("shell.run", rig.Args{"command": "sh", "args": []string{"-c", script}, "timeoutMs": 300_000})
	req.ID = "held"
	answer := agent.Go(t.Context(), req)
	faultsAwaitFile(t, filepath.Join(r.Work, "started"))
	return func() api.Response {
		r.WriteFile("finish", "")
		return <-answer
	}
}

func faultsQuit(t testing.TB, r *rig.Rig, engine *rig.Engine) {
	rig.Do(r, api.Quit, api.None{})
	rig.WaitFor(t, "the engine to end", engine.Ended)
}

func TestFaultsUnsoundFileIsNamedAndLeftUntouched(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	engine := r.Serve()
	r.AddAgent("worker").Must("agent.info", nil)
	faultsQuit(t, r, engine)

	half := func(b []byte) []byte { return b[:len(b)/2] }
	for _, c := range []struct {
		path         string
		spoil        func([]byte) []byte
		mode         fs.FileMode
		what, wayOut string
	}{
		{r.Data.Settings(), half, 0o600, "is damaged", "Mend it"},
		{r.Data.Settings(), func([]byte) []byte { return []byte(`{"version": 1000}`) }, 0o600, "is from a newer", "Upgrade Deskhand"},
		{r.Data.History(), half, 0o600, "is damaged", "move the file away"},
		{r.Data.History(), func(b []byte) []byte { binary.BigEndian.PutUint32(b[60:], 1000); return b }, 0o600, "is from a newer", "Upgrade Deskhand"},
		{r.Data.History(), bytes.Clone, 0o400, "is read-only", "Make it writable"},
		{r.Data.AgentToken("worker"), func([]byte) []byte { return nil }, 0o600, "is damaged", "Delete it"},
	} {
		sound := faultsRead(t, c.path)
		spoilt := c.spoil(bytes.Clone(sound))
		faultFree(t, os.WriteFile(c.path, spoilt, 0))
		faultFree(t, os.Chmod(c.path, c.mode))
		faultsSay(t, r.Run("serve", "--port", "0"), 1, c.path+" "+c.what, c.wayOut)
		if _, err := os.Stat(r.Data.File("endpoint.json")); err == nil || !bytes.Equal(faultsRead(t, c.path), spoilt) {
			t.Errorf("%s %s, and it was changed or the engine served", c.path, c.what)
		}
		faultFree(t, os.Chmod(c.path, 0o600))
		faultFree(t, os.WriteFile(c.path, sound, 0))
	}
	r.Serve()
	if calls := rig.JSON[[]api.Call](r, "history"); len(calls) != 2 {
		t.Errorf("the mended history holds %+v", calls)
	}
}

func TestFaultsReadOnlySettingsServeAndCanBePaused(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	engine := r.Serve()
	agent := r.AddAgent("worker")
	faultsQuit(t, r, engine)
	before := faultsRead(t, r.Data.Settings())
	faultFree(t, os.Chmod(r.Data.Settings(), 0o400))

	engine = r.Serve()
	r.Agent("worker").Must("agent.info", nil)
	faultsSay(t, r.Run("agent", "set", "worker", "--allow", "shell"), 1, "nothing was changed", r.Data.Settings()+" is read-only")
	faultsSay(t, r.Run("pause"), 0, "could not be saved", r.Data.Settings())
	if !bytes.Equal(faultsRead(t, r.Data.Settings()), before) {
		t.Error("the file was changed")
	}

	faultFree(t, os.Chmod(r.Data.Settings(), 0o600))
	faultsQuit(t, r, engine)
	r.Serve()
	agent.Client.Close()
	agent.Fail("agent.info", nil, action.Paused)
}

func TestFaultsOfEnginesStartedAtOnceOneServes(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	const engines = 4
	results := make(chan rig.Result, engines)
	for range engines {
		var stderr strings.Builder
		cmd := r.Command(r.Console(), "serve", "--port", "0")
		cmd.Stderr = &stderr
		faultFree(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Process.Kill() })
		go func(cmd *exec.Cmd) {
			_ = cmd.Wait()
			results <- rig.Result{Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
		}(cmd)
	}
	rig.WaitFor(t, "one engine to be left, and to answer", func() bool { _, err := r.Data.Endpoint(); return err == nil && len(results) == engines-1 })
	for range engines - 1 {
		faultsSay(t, <-results, 1, "already running", "deskhand status")
	}
	r.AddAgent("worker").Must("agent.info", nil)
	r.MustRun("quit")
	faultsSay(t, <-results, 0, "Deskhand answers at")
}

func TestFaultsStaleEndpointGetsNoToken(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	engine := r.Serve()
	agent := r.AddAgent("worker")
	agent.Must("agent.info", nil)
	engine.Kill()

	var tokens atomic.Int32
	stranger := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Authorization") != "" {
			tokens.Add(1)
		}
	}))
	defer stranger.Close()
	// Both the port and the process id are now someone else's.
	faultFree(t, os.WriteFile(r.Data.File("endpoint.json"), fmt.Appendf(nil, `{"url":%q,"pid":%d}`, stranger.URL, os.Getpid()), 0o600))
	for _, args := range [][]string{{"status"}, {"quit"}, {"history"}, {"call", "agent.info", "--agent", "worker"}} {
		faultsSay(t, r.Run(args...), 1, home.ErrNotRunning.Error())
	}
	if _, err := agent.Client.Call(t.Context(), rig.Request("agent.info", nil)); err == nil {
		t.Error("a call was answered")
	}
	r.Serve()
	if agent.Must("agent.info", nil); tokens.Load() > 0 {
		t.Errorf("the stranger got %d tokens", tokens.Load())
	}
}

func TestFaultsLogIsBoundedAndOnlyTokenFilesHoldTokens(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	const logBytes = 1 << 20
	faultFree(t, os.Mkdir(string(r.Data), 0o755))
	for _, name := range []string{"deskhand.log", "deskhand-2020-01-01T00-00-00.000.log"} {
		faultFree(t, os.WriteFile(r.Data.File(name), bytes.Repeat([]byte("\n"), logBytes-10), 0o600))
	}
	engine := r.Serve()
	agent := r.AddAgent("worker", "--allow", "shell,app")
	agent.Must("shell.run", rig.Args{"command": "env"})
	agent.Fail("system.notify", rig.Args{"title": "hello"}, action.Unavailable)
	tokens := []string{agent.Token, r.MustRun("agent", "token", "worker", "--rotate"), strings.TrimSpace(string(faultsRead(t, r.Data.OwnerToken())))}
	for _, token := range tokens {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, engine.URL+api.MCPPath+"?token="+token, strings.NewReader("{"+token))
		faultFree(t, err)
		req.Header.Set("Authorization", "Bearer "+token)
		res, err := http.DefaultClient.Do(req)
		faultFree(t, err)
		faultFree(t, res.Body.Close())
	}
	rig.WaitFor(t, "the oldest log to go", func() bool { logs, _ := filepath.Glob(r.Data.File("*.log")); return len(logs) == 2 })
	if !bytes.Contains(faultsRead(t, r.Data.Log()), []byte("started")) {
		t.Error("the log lacks the start")
	}
	faultFree(t, filepath.Walk(string(r.Data), func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if info.Mode()&0o077 != 0 || (filepath.Ext(path) == ".log" && info.Size() > logBytes) {
			t.Errorf("%s has the mode %v and %d bytes", path, info.Mode(), info.Size())
		}
		for _, token := range tokens {
			if !info.IsDir() && filepath.Dir(path) != r.Data.Tokens() && strings.Contains(string(faultsRead(t, path))+engine.Log(), token) {
				t.Errorf("%s, or what the engine printed, holds a token", path)
			}
		}
		return nil
	}))
}

//go:build linux

package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/home"
	"deskhand/test/rig"
)

func TestMCPClientThatLeavesEndsItsCommand(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	engine := r.Serve()
	agent := r.AddAgent("a", "--allow", "shell", "--folder", r.Work)
	sleeper := func(file string) (message string, started func() int) {
		args, started := mcpSleeper(t, r, file)
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, mcpToolName("shell.run"), rig.Request("shell.run", args).Arguments), started
	}

	message, started := sleeper("http")
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, engine.URL+api.MCPPath, strings.NewReader(message))
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	go mcpBearer{new(http.Transport), agent.Token}.RoundTrip(req) //nolint:errcheck,bodyclose // It gets no answer.
	pid := started()
	hangUp()
	mcpCancelled(t, r, agent.Name, pid)

	// No signal stands for the end of the input.
	for _, signal := range []syscall.Signal{0, syscall.SIGTERM, syscall.SIGKILL} {
		cmd := mcpOverStdio(r, agent.Name).Command
		in, err := cmd.StdinPipe()
		if err := errors.Join(err, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		message, started := sleeper(signal.String())
		fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
		fmt.Fprintln(in, message)
		pid := started()
		if signal == 0 {
			_ = in.Close()
		} else {
			_ = cmd.Process.Signal(signal)
		}
		mcpCancelled(t, r, agent.Name, pid)
		if err := cmd.Wait(); err != nil && signal != syscall.SIGKILL {
			t.Errorf("after %v: %v", signal, err)
		}
	}
}

func TestMCPStdioOutlivesTheApp(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	c := dialMCP(t, mcpOverStdio(r, "a"), "")
	run := rig.Args{"command": "true"}
	staysDown := func() {
		t.Helper()
		if tools, got := c.tools(), c.call("shell.run", run, action.Unavailable); len(tools) == 0 || !strings.Contains(got.Error.Message, "deskhand-tray") {
			t.Errorf("got %d tools, and %s", len(tools), got.text)
		}
		if _, err := r.Data.Endpoint(); !errors.Is(err, home.ErrNotRunning) {
			t.Fatalf("the app was started: %v", err)
		}
	}
	staysDown()

	first := r.Serve()
	c.call("shell.run", run, action.NotFound)
	r.AddAgent("a", "--allow", "shell", "--folder", r.Work)
	c.call("shell.run", run, "")
	r.MustRun("agent", "token", "a", "--rotate")
	c.call("shell.run", run, "")
	r.MustRun("pause")
	c.call("shell.run", run, action.Paused)
	r.MustRun("resume")
	r.MustRun("quit")
	rig.WaitFor(t, "the engine to end", first.Ended)
	staysDown()

	// Whoever holds the old port now, the next engine has another.
	if squatter, err := new(net.ListenConfig).Listen(t.Context(), "tcp", strings.TrimPrefix(first.URL, "http://")); err == nil {
		defer squatter.Close()
	}
	r.Serve()
	c.call("shell.run", run, "")
}

func TestMCPCallCutShortIsNotSentAgain(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	engine := r.Serve()
	r.AddAgent("a", "--allow", "shell", "--folder", r.Work)
	c := dialMCP(t, mcpOverStdio(r, "a"), "")
	c.call("agent.info", nil, "") // HTTP clients retry on a connection that has been used before.

	args, started := mcpSleeper(t, r, "starts")
	answered := make(chan *sdk.CallToolResult, 1)
	go func() {
		result, _ := c.session.CallTool(t.Context(), &sdk.CallToolParams{Name: mcpToolName("shell.run"), Arguments: args})
		answered <- result
	}()
	pid := started()
	engine.Kill()
	r.Serve()
	rig.WaitFor(t, "the answer", func() bool { return len(answered) > 0 })
	if result := <-answered; result == nil || !result.IsError || recast[mcpAnswer](t, result.StructuredContent).Error.Message != api.ErrLost.Error() {
		t.Errorf("got %+v", result)
	}
	rig.WaitFor(t, "the command to end", func() bool { return syscall.Kill(pid, 0) != nil })

	c.call("agent.info", nil, "")
	starts, _ := os.ReadFile(filepath.Join(r.Work, "starts"))
	if calls := rig.JSON[[]api.Call](r, "history", "--agent", "a"); len(calls) != 3 || calls[1].Status != api.Interrupted || strings.Count(string(starts), "\n") != 1 {
		t.Errorf("the command started as %q, and the history is %+v", starts, calls)
	}
}

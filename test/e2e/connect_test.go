//go:build linux

package e2e_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/rig"
)

type clientEntry struct {
	Command string
	Args    []string
	Env     map[string]string
}

// clientServers reads a client's file without the code that wrote it.
func clientServers(t *testing.T, text, key string) map[string]clientEntry {
	t.Helper()
	var values map[string]any
	var err error
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	if key == "mcp_servers" {
		err = toml.Unmarshal(data, &values)
	} else if data, err = hujson.Standardize(data); err == nil {
		err = json.Unmarshal(data, &values)
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return recast[map[string]clientEntry](t, values[key])
}

// dial starts the entry as the strictest clients do: in another folder, and with none of the owner's variables.
func (e clientEntry) dial(t *testing.T) *mcpClient {
	cmd := exec.Command(e.Command, e.Args...)
	cmd.Dir, cmd.Env = "/", []string{"GORACE=atexit_sleep_ms=0"}
	for name, value := range e.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return dialMCP(t, &sdk.CommandTransport{Command: cmd}, "")
}

func writeClientFile(t *testing.T, r *rig.Rig, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(r.Home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func readClientFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestConnectAndDisconnectEachClient(t *testing.T) {
	t.Parallel()
	const plain = "{\n  \"userID\": 12345678901234567890,\n  \"mcpServers\": {\n    \"other\": {\"command\": \"x\"}\n  },\n  \"a\": 1.50\n}\n"
	for id, client := range map[string]struct{ file, key, before string }{
		"claude-code":    {".claude.json", "mcpServers", plain},
		"claude-desktop": {".config/Claude/claude_desktop_config.json", "mcpServers", "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n")},
		"codex":          {".codex/config.toml", "mcp_servers", "# Mine\nmodel = 'm'\n\n[mcp_servers.other] # kept\ncommand = \"x\"\n"},
		"cursor":         {".cursor/mcp.json", "mcpServers", plain},
		"vscode":         {".config/Code/User/mcp.json", "servers", "{\n\t// Mine\n\t\"servers\": {\n\t\t\"other\": {\"command\": \"x\"}, // kept\n\t},\n}\n"},
		"gemini":         {".gemini/settings.json", "mcpServers", "/* Mine */\n" + plain},
	} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Serve()
			path := writeClientFile(t, r, client.file, client.before)
			connect := []string{"connect", id, "--allow", "shell", "--folder", r.Work}
			if said := r.Run(connect...); said.Code != 0 || !strings.Contains(said.Stdout+said.Stderr, path) {
				t.Fatalf("got %+v", said)
			}
			after, token := readClientFile(t, path), r.Agent(id).Token
			servers := clientServers(t, after, client.key)
			if len(servers) != 2 || servers["deskhand"].Command != r.Console() || strings.Contains(after, token) {
				t.Fatalf("the file became\n%s", after)
			}
			c := servers["deskhand"].dial(t)
			if got := c.call("shell.run", rig.Args{"command": "pwd"}, ""); got.Stdout != r.Work+"\n" {
				t.Errorf("got %s", got.text)
			}
			c.call("app.list", nil, action.PermissionDenied)

			recorded := len(rig.JSON[[]api.Call](r, "history"))
			r.MustRun(connect...)
			if readClientFile(t, path) != after || readClientFile(t, path+".deskhand-backup") != client.before || r.Agent(id).Token != token || len(rig.JSON[[]api.Call](r, "history")) != recorded {
				t.Error("connecting again changed the file, its backup, the token or the history")
			}

			r.MustRun("connect", id, "--allow", "none")
			c.call("shell.run", rig.Args{"command": "pwd"}, action.PermissionDenied)

			for range 2 {
				r.MustRun("disconnect", id)
				if got := readClientFile(t, path); got != client.before {
					t.Errorf("the file became\n%s", got)
				}
			}
			c.call("shell.run", rig.Args{"command": "pwd"}, action.NotFound)
		})
	}
}

func TestConnectThatFailsChangesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	const broken = "{\n\"mcpServers\": {\n\"other\" {}\n}\n}\n"
	path := writeClientFile(t, r, ".cursor/mcp.json", broken)
	refused := func(want string, args ...string) {
		t.Helper()
		if got := r.Run(args...); got.Code == 0 || !strings.Contains(got.Stderr, want) {
			t.Errorf("%v: want a failure that says %q, got %+v", args, want, got)
		}
	}
	refused("deskhand serve", "connect", "codex")
	r.Serve()
	refused("line 3", "connect", "cursor", "--allow", "shell")
	refused("line 3", "disconnect", "cursor")
	refused("--print", "connect", "zed")
	refused("everything", "connect", "codex", "--allow", "everything")
	refused("missing", "connect", "codex", "--folder", "missing")
	if agents := rig.JSON[[]api.Agent](r, "agent", "list"); len(agents) != 0 {
		t.Errorf("agents were left: %+v", agents)
	}
	r.Setenv("DESKHAND_AGENT", "eager")
	refused("for the owner", "connect", "codex", "--allow", "shell")
	if files, _ := filepath.Glob(filepath.Join(r.Home, "*", "*")); !slices.Equal(files, []string{path}) || readClientFile(t, path) != broken {
		t.Errorf("the home folder now holds %v", files)
	}
}

func TestConnectPrintsAnEntryForAnyClient(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Serve()
	for id, key := range map[string]string{"zed": "mcpServers", "codex": "mcp_servers"} {
		servers := clientServers(t, r.MustRun("connect", id, "--allow", "shell", "--print"), key)
		if names := slices.Collect(maps.Keys(servers)); !slices.Equal(names, []string{"deskhand"}) {
			t.Fatalf("got %v", names)
		}
		servers["deskhand"].dial(t).call("shell.run", rig.Args{"command": "true"}, "")
	}
	if files, _ := filepath.Glob(filepath.Join(r.Home, ".codex")); len(files) != 0 {
		t.Errorf("%v was made", files)
	}
}

func TestDisconnectKeepsAnAgentThatTheOwnerNamed(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Serve()
	shared := r.AddAgent("shared", "--allow", "shell")
	r.MustRun("connect", "gemini", "--agent", "shared")
	path := filepath.Join(r.Home, ".gemini", "settings.json")
	c := clientServers(t, readClientFile(t, path), "mcpServers")["deskhand"].dial(t)
	c.call("shell.run", rig.Args{"command": "true"}, "")
	r.MustRun("disconnect", "gemini")
	if servers := clientServers(t, readClientFile(t, path), "mcpServers"); len(servers) != 0 {
		t.Errorf("got %v", servers)
	}
	shared.Must("shell.run", rig.Args{"command": "true"})
}

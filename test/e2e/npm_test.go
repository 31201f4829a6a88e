//go:build linux && wide

package e2e_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"deskhand/core/api"
	"deskhand/core/builtin"
	"deskhand/core/home"
	"deskhand/test/npm"
	"deskhand/test/rig"
)

func TestWideTypeScriptSDK(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	engine := r.Serve()
	agent := r.AddAgent("a", "--allow", "shell", "--folder", r.Work)
	var tools strings.Builder
	for _, a := range builtin.Registry(builtin.Services{}) {
		tools.WriteString(mcpToolName(a.Name) + "\n")
	}
	for way, server := range map[string]map[string]any{
		"http":  {"url": engine.URL + api.MCPPath, "headers": map[string]string{"Authorization": "Bearer " + agent.Token}},
		"stdio": {"command": r.Console(), "args": []string{"mcp", "--agent", agent.Name}, "env": map[string]string{home.Variable: string(r.Data)}},
	} {
		for _, major := range []string{"1", "2"} {
			t.Run(way+"/v"+major, func(t *testing.T) {
				t.Parallel()
				entry, err := json.Marshal(server)
				if err != nil {
					t.Fatal(err)
				}
				if got := npm.Node(t, "session.js", major, string(entry)); got != tools.String() {
					t.Errorf("the tools are\n%s", got)
				}
			})
		}
	}
}

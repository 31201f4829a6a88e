package connect

import (
	"os"
	"path/filepath"
	"runtime"

	"deskhand/core/home"
	"deskhand/core/policy"
	"deskhand/platform/self"
)

const (
	serverName = "deskhand"
	agentFlag  = "--agent"
)

// entry tells a client how to start `deskhand mcp`. It holds no secret: that program reads the token itself.
type entry struct {
	Type    string            `json:"type,omitzero" toml:"-"`
	Command string            `json:"command" toml:"command"`
	Args    []string          `json:"args" toml:"args"`
	Env     map[string]string `json:"env,omitempty" toml:"env,omitempty,inline"`
}

func (c Client) entry(dir home.Dir, agent string) (entry, error) {
	named, err := policy.Agent{Name: agent}.Normal()
	if err != nil {
		return entry{}, err
	}
	program, err := self.Sibling("deskhand")
	e := entry{Command: program, Args: []string{"mcp", agentFlag, named.Name}}
	if c.typed {
		e.Type = "stdio"
	}
	if !foundUnaided(dir) {
		e.Env = map[string]string{home.Variable: string(dir)}
	}
	return e, err
}

// foundUnaided tells whether a client's child finds dir, whether that client passes its environment on or strips it.
func foundUnaided(dir home.Dir) bool {
	config, err := os.UserConfigDir()
	if err != nil || string(dir) != filepath.Join(config, "deskhand") {
		return false
	}
	user, _ := os.UserHomeDir()
	return runtime.GOOS != "linux" || config == filepath.Join(user, ".config")
}

// Snippet returns the entry for an agent in the form that most clients read.
func Snippet(dir home.Dir, agent string) (string, error) {
	return Client{syntax: jsonSyntax{}, key: "mcpServers"}.Snippet(dir, agent)
}

// Snippet returns the entry for an agent as this client reads it.
func (c Client) Snippet(dir home.Dir, agent string) (string, error) {
	e, err := c.entry(dir, agent)
	if err != nil {
		return "", err
	}
	return c.syntax.set("", []string{c.key, serverName}, e)
}

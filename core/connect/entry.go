package connect

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"deskhand/core/home"
	"deskhand/core/policy"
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
	program, err := consoleProgram()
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

// consoleProgram returns the full path of `deskhand`. It prefers a link by which the owner reaches it,
// since a package manager keeps the link and moves its target at each upgrade.
func consoleProgram() (string, error) {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return "", fmt.Errorf("this program cannot find its own file: %w. Start it again", err)
	}
	if strings.Contains(program, "/AppTranslocation/") {
		return "", fmt.Errorf("macOS runs this copy from the temporary place %s. Move it to Applications, and start it from there", program)
	}
	name := filepath.Base(program)
	if strings.HasPrefix(strings.ToLower(name), "deskhand-tray") {
		name = "deskhand" + filepath.Ext(name)
		program = filepath.Join(filepath.Dir(program), name)
	}
	target, err := os.Stat(program)
	if err != nil {
		return "", fmt.Errorf("the console program is missing: %w. Put it beside deskhand-tray, or install Deskhand again", err)
	}
	for _, way := range []string{"deskhand", os.Args[0], filepath.Join(filepath.Dir(os.Args[0]), name)} {
		if path, err := exec.LookPath(way); err == nil {
			if found, err := os.Stat(path); err == nil && os.SameFile(found, target) {
				return filepath.Abs(path)
			}
		}
	}
	return program, nil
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

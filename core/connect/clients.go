// Package connect puts Deskhand into the configuration of an agent program, and takes it out again.
package connect

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/core/policy"
)

// Client is an agent program that speaks MCP.
type Client struct {
	// ID is what the owner types, and the name of the client's agent unless the owner gives another.
	ID   string
	Name string
	// File holds the client's servers, and may not exist yet. It is empty if the user has no home folder.
	File string

	// folder is one that the client makes when it is first run.
	folder string
	syntax syntax
	// key names the table of servers.
	key string
	// typed clients want an entry to name its transport.
	typed bool
}

// Clients lists the clients that Deskhand can connect, each at its place on this system.
func Clients() []Client {
	user, _ := os.UserHomeDir() // Without these, File stays empty.
	config, _ := os.UserConfigDir()
	claude := os.Getenv("CLAUDE_CONFIG_DIR")
	desktop := claudeDesktopFolder(config)
	codex := cmp.Or(os.Getenv("CODEX_HOME"), under(user, ".codex"))
	cursor := under(user, ".cursor")
	code := under(config, "Code", "User")
	gemini := under(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), user), ".gemini")
	relaxed := jsonSyntax{comments: true, trailingCommas: true}
	return []Client{
		{ID: "claude-code", Name: "Claude Code", File: under(cmp.Or(claude, user), ".claude.json"), folder: cmp.Or(claude, under(user, ".claude")), syntax: jsonSyntax{}, key: "mcpServers", typed: true},
		{ID: "claude-desktop", Name: "Claude Desktop", File: under(desktop, "claude_desktop_config.json"), folder: desktop, syntax: jsonSyntax{}, key: "mcpServers"},
		{ID: "codex", Name: "Codex", File: under(codex, "config.toml"), folder: codex, syntax: tomlSyntax{}, key: "mcp_servers"},
		{ID: "cursor", Name: "Cursor", File: under(cursor, "mcp.json"), folder: cursor, syntax: relaxed, key: "mcpServers", typed: true},
		{ID: "vscode", Name: "VS Code", File: under(code, "mcp.json"), folder: code, syntax: relaxed, key: "servers", typed: true},
		{ID: "gemini", Name: "Gemini CLI", File: under(gemini, "settings.json"), folder: gemini, syntax: jsonSyntax{comments: true}, key: "mcpServers"},
	}
}

func under(base string, names ...string) string {
	if base == "" {
		return ""
	}
	return filepath.Join(base, filepath.Join(names...))
}

// claudeDesktopFolder prefers the private copy of the roaming folder, which Windows shows to the MSIX package in place of the real one.
func claudeDesktopFolder(config string) string {
	packages := under(os.Getenv("LOCALAPPDATA"), "Packages")
	installed, _ := os.ReadDir(packages) // Other systems have none.
	for _, p := range installed {
		if private := filepath.Join(packages, p.Name(), "LocalCache", "Roaming", "Claude"); strings.HasPrefix(p.Name(), "Claude_") && exists(private) {
			return private
		}
	}
	return under(config, "Claude")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IDs lists what Find accepts.
func IDs() []string {
	var ids []string
	for _, c := range Clients() {
		ids = append(ids, c.ID)
	}
	return ids
}

// Find returns the client with that ID, in any letter case.
func Find(id string) (Client, error) {
	clients := Clients()
	if i := slices.IndexFunc(clients, func(c Client) bool { return c.ID == policy.Name(id) }); i >= 0 {
		return clients[i], nil
	}
	return Client{}, fmt.Errorf("there is no client %.100q. Choose from %s. For any other, add --print and paste the entry into its configuration", id, strings.Join(IDs(), ", "))
}

// Installed tells whether the client has left its settings in this user's folders, as it does when first run.
func (c Client) Installed() bool { return exists(c.folder) || exists(c.File) }

// Connected tells whether the client's file has an entry that starts Deskhand.
func (c Client) Connected() bool { return c.Agent() != "" }

// Agent returns the agent that the client's entry names, if it has one.
func (c Client) Agent() string {
	file, err := c.open()
	if err != nil {
		return ""
	}
	return file.agent()
}

// Package home knows the data folder: where each file is, and whether an engine is using it.
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"deskhand/core/policy"
)

// Environment variables of Deskhand's own.
const (
	// Variable moves the data folder.
	Variable = "DESKHAND_HOME"
	// AgentVariable names the agent in the commands that it runs.
	AgentVariable = "DESKHAND_AGENT"
)

// Dir is the full path of a data folder.
type Dir string

// Find returns this user's data folder, which may not exist yet.
func Find() (Dir, error) {
	path := os.Getenv(Variable)
	if path == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("there is no place for the data folder: %w. Set %s to one", err, Variable)
		}
		path = filepath.Join(config, "deskhand")
	}
	path, err := filepath.Abs(path)
	return Dir(path), err
}

// File is the path of a file in the folder.
func (d Dir) File(name string) string { return filepath.Join(string(d), name) }

// Settings is the path of the settings file.
func (d Dir) Settings() string { return d.File("settings.json") }

// History is the path of the history database.
func (d Dir) History() string { return d.File("history.db") }

// Log is the path of the log file.
func (d Dir) Log() string { return d.File("deskhand.log") }

// Tokens is the folder of the token files.
func (d Dir) Tokens() string { return d.File("tokens") }

// OwnerToken is the path of the owner's token.
func (d Dir) OwnerToken() string { return filepath.Join(d.Tokens(), "owner") }

// AgentToken is the path of an agent's token.
func (d Dir) AgentToken(name string) string {
	return filepath.Join(d.Tokens(), "agent-"+filepath.Base(policy.Name(name)))
}

// Layout tells the policy where the folders that it guards are.
func (d Dir) Layout() (policy.Layout, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return policy.Layout{}, fmt.Errorf("the home folder is unknown: %w. Set that variable", err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return policy.Layout{}, fmt.Errorf("there is no place for scratch folders: %w. Set that variable", err)
	}
	// Agents of two data folders may have one name, and must not share a scratch folder.
	sum := sha256.Sum256([]byte(d))
	scratch := filepath.Join(cache, "deskhand-scratch", hex.EncodeToString(sum[:4]))
	return policy.Layout{Home: home, Data: string(d), Scratch: scratch}, nil
}

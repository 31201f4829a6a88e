// Package policy says what each agent may do: its capabilities, approved folders and command list.
package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// DeniedError refuses something that the owner has not granted.
type DeniedError string

func (e DeniedError) Error() string { return string(e) }

func deniedf(format string, args ...any) error { return DeniedError(fmt.Sprintf(format, args...)) }

// InvalidError refuses something that makes no sense as given.
type InvalidError string

func (e InvalidError) Error() string { return string(e) }

func invalidf(format string, args ...any) error { return InvalidError(fmt.Sprintf(format, args...)) }

// Capability is a group of actions that the owner grants as one.
type Capability string

// The capabilities.
const (
	Shell Capability = "shell"
	App   Capability = "app"
	Files Capability = "files"
)

// Capabilities lists them all.
func Capabilities() []Capability { return []Capability{Shell, App, Files} }

// Caution is the one honest sentence that goes with granting the capability.
func (c Capability) Caution() string {
	switch c {
	case Shell:
		return "Programs run with your full rights to files and the network; approved folders only set where they start, and do not confine them."
	case App:
		return "The agent sees the titles of your windows, and a link that it opens can carry data out."
	case Files:
		return "The agent reads and changes files in its approved folders, and other programs may run what it writes."
	}
	return ""
}

// Agent is a program that may call actions, and what its owner granted it.
type Agent struct {
	Name         string       `json:"name"`
	Capabilities []Capability `json:"capabilities"`
	// Folders are the approved folders, as the owner named them.
	Folders     []string    `json:"folders"`
	ReadFolders []string    `json:"readFolders"`
	Commands    CommandMode `json:"commands"`
	CommandList []Entry     `json:"commandList"`
	// PassEnv names the variables that its commands get although they look like secrets.
	PassEnv []string `json:"passEnv"`
	// Muted agents have their notifications stored but not shown.
	Muted bool `json:"muted"`
}

// Can tells whether the agent holds the capability. Every agent holds the empty one.
func (a Agent) Can(c Capability) bool { return c == "" || slices.Contains(a.Capabilities, c) }

// Loses tells whether a change to after takes anything away from the agent.
func (a Agent) Loses(after Agent) bool {
	width := []CommandMode{ListedOnly, AskOwner, AnyCommand}
	unlisted := func(e Entry) bool { return !slices.ContainsFunc(after.CommandList, e.equal) }
	return lacks(after.Capabilities, a.Capabilities) || lacks(after.Folders, a.Folders) || lacks(after.PassEnv, a.PassEnv) ||
		lacks(after.ReadFolders, a.ReadFolders) || (after.Muted && !a.Muted) ||
		slices.Index(width, after.Commands) < slices.Index(width, a.Commands) || slices.ContainsFunc(a.CommandList, unlisted)
}

func lacks[T comparable](list, wanted []T) bool {
	return slices.ContainsFunc(wanted, func(item T) bool { return !slices.Contains(list, item) })
}

// Name returns an agent's name as it is stored, however it was typed.
func Name(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// Normal returns the agent in its stored form, or says what is wrong with it. It does not look at the disk.
func (a Agent) Normal() (Agent, error) {
	a.Name = Name(a.Name)
	if !validName(a.Name) {
		return a, invalidf("%.100q cannot name an agent. Use up to 48 letters and digits, with - _ or . between them.", a.Name)
	}
	a.Capabilities = distinct(a.Capabilities, func(c Capability) Capability { return Capability(Name(string(c))) })
	for _, c := range a.Capabilities {
		if !slices.Contains(Capabilities(), c) {
			return a, invalidf("there is no capability %.100q. Choose from shell, app and files.", c)
		}
	}
	a.Folders, a.ReadFolders = distinct(a.Folders, filepath.Clean), distinct(a.ReadFolders, filepath.Clean)
	for _, folder := range slices.Concat(a.Folders, a.ReadFolders) {
		if !filepath.IsAbs(folder) {
			return a, invalidf("the folder %q is not a full path. Give it from the root.", folder)
		}
	}
	a.PassEnv = distinct(a.PassEnv, strings.TrimSpace)
	for _, name := range a.PassEnv {
		if name == "" || strings.ContainsAny(name, "= \x00") {
			return a, invalidf("a passed variable is given by its name alone, such as GITHUB_TOKEN. Its value comes from your environment.")
		}
	}
	return a.normalCommands()
}

// validName admits only what is safe in a file name, a command line and a notification.
func validName(name string) bool {
	runes := []rune(name)
	for i, r := range runes {
		joins := strings.ContainsRune("-_.", r) && i > 0 && i < len(runes)-1
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !joins {
			return false
		}
	}
	return len(runes) > 0 && len(runes) <= 48
}

// distinct returns the normal form of each item, once, in a new slice.
func distinct[T comparable](items []T, normal func(T) T) []T {
	kept := make([]T, 0, len(items))
	for _, item := range items {
		if item = normal(item); !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

//go:build linux

package entries

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/uninstaller"
)

// entry is an installed app, with what it takes to start it.
type entry struct {
	adapter.Entry
	file, exec, icon, workingFolder string
	onBus                           bool
}

// newEntry returns false for a file that is no app, or that marks its id as deleted.
func newEntry(id, file string, g group, o owner) (entry, bool) {
	e := entry{
		Entry: adapter.Entry{
			ID:         id,
			Name:       o.name(g),
			OtherNames: []string{g.text("Name"), id + extension},
			Hidden:     g.is("NoDisplay") || !o.shows(g) || uninstaller.Mentioned(g["Name"], g["Exec"]),
			Hosted:     g.is("Terminal"),
		},
		file: file, exec: g.text("Exec"), icon: g.localised("Icon", o.locales), workingFolder: g.text("Path"),
		onBus: g.is("DBusActivatable"),
	}
	if g["Type"] != "Application" || g.is("Hidden") || e.Name == "" || e.exec == "" && !e.onBus {
		return entry{}, false
	}
	e.Keys = e.keys(g)
	return e, true
}

func (e entry) keys(g group) []string {
	var keys []string
	if id := g.text("X-Flatpak"); id != "" {
		keys = append(keys, flatpakKey+id)
	}
	if name := g.text("X-SnapInstanceName"); name != "" {
		keys = append(keys, snapKey+name)
	}
	class := g.text("StartupWMClass")
	if class != "" {
		keys = append(keys, class)
	}
	keys = append(keys, e.ID)
	switch program, hasArguments := e.program(); {
	case program == "":
	case hasArguments || e.Hosted:
		// It may be an interpreter, a terminal or a game's store, whose other windows are not this app's.
		keys = append(keys, runsKey+program)
	case class != "":
		// The entry has said which of the program's windows are its own.
		keys = append(keys, program)
	default:
		keys = append(keys, program, programKey+program)
	}
	return keys
}

// program returns the name of the program that Exec runs.
func (e entry) program() (name string, hasArguments bool) {
	words, _ := e.commandLine()
	if len(words) > 0 && filepath.Base(words[0]) == "env" {
		for words = words[1:]; len(words) > 0 && strings.Contains(words[0], "="); {
			words = words[1:]
		}
	}
	if words = slices.DeleteFunc(words, func(word string) bool { return word == "--" }); len(words) == 0 {
		return "", false
	}
	return filepath.Base(words[0]), len(words) > 1
}

// commandLine returns the words of Exec, for a launch with no file or URL. No shell is involved.
func (e entry) commandLine() ([]string, error) {
	// The specification's quoting is a part of the shell's, and real entries use the rest too.
	quoted, err := shellquote.Split(e.exec)
	if err != nil {
		return nil, fmt.Errorf("the Exec line of %s cannot be read: %w", e.file, err)
	}
	var words []string
	for _, word := range quoted {
		if word == "%i" {
			if e.icon != "" {
				words = append(words, "--icon", e.icon)
			}
			continue
		}
		expanded, err := e.expand(word)
		if err != nil {
			return nil, fmt.Errorf("the Exec line of %s %w", e.file, err)
		}
		if expanded != "" || word == "" {
			words = append(words, expanded)
		}
	}
	if len(words) == 0 {
		return nil, errors.New(e.file + " names no program")
	}
	return words, nil
}

// expand replaces the field codes in one word.
func (e entry) expand(word string) (string, error) {
	var expanded strings.Builder
	for {
		before, after, found := strings.Cut(word, "%")
		expanded.WriteString(before)
		if !found {
			return expanded.String(), nil
		}
		switch code := cmp.Or(after, " ")[0]; {
		case code == '%':
			expanded.WriteByte('%')
		case code == 'c':
			expanded.WriteString(e.Name)
		case code == 'k':
			expanded.WriteString(e.file)
		case strings.IndexByte("fFuUidDnNvm", code) < 0:
			return "", fmt.Errorf("has the unknown field code %%%.1s (a percent sign is written %%%%)", after)
		}
		word = after[1:]
	}
}

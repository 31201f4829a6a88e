//go:build unix

package userenv

import (
	"path/filepath"
	"slices"
	"strings"

	"deskhand/platform/proc"
)

// parse returns the entries that stand between two marks in a shell's output. A trace of the command may show
// the mark earlier, so the last two count.
func parse(output, mark string) ([]string, bool) {
	parts := strings.Split(output, mark)
	if len(parts) < 3 {
		return nil, false
	}
	entries, whole := strings.CutSuffix(parts[len(parts)-2], "\x00")
	return strings.Split(entries, "\x00"), whole
}

// merge lays a shell's environment over our own.
func merge(own, shell []string) []string {
	env := slices.Clone(own)
	for _, entry := range shell {
		name, value, ok := strings.Cut(entry, "=")
		switch {
		case !ok, name == "", strings.HasPrefix(name, "DESKHAND_"), describesShell(name):
		case describesDesktop(name) && proc.Getenv(own, name) != "":
		case name == "PATH":
			env = proc.Setenv(env, name, joinPaths(value, proc.Getenv(own, name)))
		default:
			env = proc.Setenv(env, name, value)
		}
	}
	return env
}

func describesShell(name string) bool {
	return slices.Contains([]string{"_", "SHLVL", "PWD", "OLDPWD", "PS1", "PS2", "PROMPT_COMMAND", "TERM", "GPG_TTY"}, name)
}

// describesDesktop names what the session knows better than a start-up file that guesses, as with DISPLAY=:0.
func describesDesktop(name string) bool {
	return strings.HasPrefix(name, "XDG_SESSION_") || slices.Contains([]string{
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "SWAYSOCK",
	}, name)
}

// joinPaths keeps the session's folders after the shell's, since some login files set PATH afresh.
func joinPaths(shell, own string) string {
	var dirs []string
	for _, dir := range append(filepath.SplitList(shell), filepath.SplitList(own)...) {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, ":")
}

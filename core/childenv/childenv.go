// Package childenv makes the environment of an agent's command: the owner's own, less secrets,
// and with nothing that waits for a terminal.
package childenv

import (
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"deskhand/core/action"
	"deskhand/core/home"
	"deskhand/core/policy"
	"deskhand/core/secrets"
	"deskhand/platform/proc"
)

// Source makes environments from the owner's.
type Source struct {
	owner  func() []string
	cached atomic.Pointer[filtered]
}

// filtered is the part that is the same for every command.
type filtered struct{ from, env []string }

// New returns a source. owner gives the same slice for as long as the owner's environment is the same.
func New(owner func() []string) *Source { return &Source{owner: owner} }

// unattended tells programs not to page, colour, prompt or buffer.
func unattended() []string {
	return append([]string{
		"TERM=dumb", "NO_COLOR=1", "CLICOLOR=0",
		"PAGER=cat", "GIT_PAGER=cat", "GH_PAGER=cat", "MANPAGER=cat", "SYSTEMD_PAGER=cat", "AWS_PAGER=",
		"EDITOR=true", "VISUAL=true", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true",
		"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never", "GH_PROMPT_DISABLED=1",
		"PIP_NO_INPUT=1", "DEBIAN_FRONTEND=noninteractive", "PYTHONUNBUFFERED=1",
	}, proc.PlainOutput()...)
}

func (s *Source) base() []string {
	owner := s.owner()
	if c := s.cached.Load(); c != nil && slices.Equal(c.from, owner) {
		return c.env
	}
	var env []string
	for _, variable := range owner {
		switch name, value, _ := strings.Cut(variable, "="); {
		case name == "FORCE_COLOR" || name == "CLICOLOR_FORCE" || name == "COLORTERM":
		case !secrets.LooksSecret(name, value):
			env = append(env, variable)
		// Git fails if one of its numbered settings is missing, so these are only made harmless.
		case strings.HasPrefix(name, "GIT_CONFIG_KEY_"):
			env = append(env, name+"=deskhand.withheld")
		case strings.HasPrefix(name, "GIT_CONFIG_VALUE_"):
			env = append(env, name+"=")
		}
	}
	for _, variable := range unattended() {
		name, value, _ := strings.Cut(variable, "=")
		env = proc.Setenv(env, name, value)
	}
	s.cached.Store(&filtered{from: owner, env: env})
	return env
}

// For returns the environment of the launch, whose variables have passed Check.
func (s *Source) For(agent policy.Agent, launch *policy.Launch) []string {
	base := s.base()
	env := append(make([]string, 0, len(base)+len(agent.PassEnv)+len(launch.Env)+2), base...)
	for name, value := range s.passed(agent) {
		env = proc.Setenv(env, name, value)
	}
	env = proc.Setenv(env, "PWD", launch.Cwd)
	for _, name := range slices.Sorted(maps.Keys(launch.Env)) {
		env = proc.Setenv(env, name, launch.Env[name])
	}
	if launch.BinDir != "" {
		// An empty entry would mean the working folder.
		path := strings.TrimSuffix(launch.BinDir+string(os.PathListSeparator)+proc.Getenv(env, "PATH"), string(os.PathListSeparator))
		env = proc.Setenv(env, "PATH", path)
	}
	return proc.Setenv(env, home.AgentVariable, agent.Name)
}

func (s *Source) passed(agent policy.Agent) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, name := range agent.PassEnv {
			if value := proc.Getenv(s.owner(), name); value != "" && !yield(name, value) {
				return
			}
		}
	}
}

// Mask returns what hides URL passwords, and the values of the variables that the agent is passed.
func (s *Source) Mask(agent policy.Agent) func(string) string {
	var values []string
	for _, value := range s.passed(agent) {
		values = append(values, value)
	}
	return secrets.Masker(values)
}

// MaxVariables is the most that one call may set.
const MaxVariables = 256

// Check refuses variables that a call may not set.
func Check(variables map[string]string) error {
	if len(variables) > MaxVariables {
		return action.Errorf(action.InvalidArguments, "env has %d variables, and the limit is %d. Set fewer.", len(variables), MaxVariables)
	}
	for name, value := range variables {
		switch {
		case name == "" || strings.ContainsAny(name, "=\x00") || strings.ContainsRune(value, 0):
			return action.Errorf(action.InvalidArguments, `env has a variable with an empty name, "=" in its name, or a NUL character. Pass it as {"env":{"NAME":"value"}}.`)
		case proc.SameName(name, "PATH") || proc.SameName(name, "PATHEXT"):
			return action.Errorf(action.InvalidArguments,
				`env cannot set %s, since the global tool would still be the one that runs. For a project's own tools pass their folder: {"binDir":".venv/bin"}`, name)
		case strings.HasPrefix(strings.ToUpper(name), "DESKHAND_"):
			return action.Errorf(action.InvalidArguments, "env cannot set %.100s: variables that start with DESKHAND_ are Deskhand's own. Leave it out.", name)
		}
	}
	return nil
}

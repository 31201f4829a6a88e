// Package settings reads and writes what the owner has set: the settings file and the tokens.
package settings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/policy"
)

// Version is the format of the settings file that this program writes.
const Version = 1

// Settings is the content of the settings file. A value is never changed in place once others can see it.
type Settings struct {
	Version     int            `json:"version"`
	Paused      bool           `json:"paused"`
	Port        int            `json:"port"`
	Language    string         `json:"language"`
	RunDeadline Duration       `json:"runDeadline"`
	JobDeadline Duration       `json:"jobDeadline"`
	Retention   Duration       `json:"retention"`
	Agents      []policy.Agent `json:"agents"`
}

// Default returns the settings of a new data folder.
func Default() Settings {
	return Settings{
		Version: Version, Port: 17465, Language: "system",
		RunDeadline: Duration(10 * time.Minute), JobDeadline: Duration(8 * time.Hour), Retention: Duration(90 * day),
	}
}

// Limits returns the deadlines.
func (s Settings) Limits() action.Limits {
	return action.Limits{Run: time.Duration(s.RunDeadline), Job: time.Duration(s.JobDeadline)}
}

// Agent returns the agent with that name.
func (s Settings) Agent(name string) (policy.Agent, bool) {
	if i := s.index(name); i >= 0 {
		return s.Agents[i], true
	}
	return policy.Agent{}, false
}

func (s Settings) index(name string) int {
	return slices.IndexFunc(s.Agents, func(a policy.Agent) bool { return a.Name == name })
}

// With returns the settings with the agent added, or in place of the one of its name.
func (s Settings) With(agent policy.Agent) Settings {
	s.Agents = slices.Clone(s.Agents)
	if i := s.index(agent.Name); i >= 0 {
		s.Agents[i] = agent
	} else {
		s.Agents = append(s.Agents, agent)
	}
	return s
}

// Without returns the settings with the named agent removed.
func (s Settings) Without(name string) Settings {
	s.Agents = slices.DeleteFunc(slices.Clone(s.Agents), func(a policy.Agent) bool { return a.Name == name })
	return s
}

// List returns the keys that the file holds, with their values.
func (s Settings) List() []api.Setting {
	return []api.Setting{
		{ID: api.RunDeadline, Value: s.RunDeadline.String()},
		{ID: api.JobDeadline, Value: s.JobDeadline.String()},
		{ID: api.Retention, Value: s.Retention.String()},
		{ID: api.Port, Value: strconv.Itoa(s.Port)},
		{ID: api.Language, Value: s.Language},
	}
}

// Set changes one of the keys that List returns.
func (s *Settings) Set(key, value string) error {
	value = strings.TrimSpace(value)
	switch key {
	case api.RunDeadline:
		return s.RunDeadline.UnmarshalText([]byte(value))
	case api.JobDeadline:
		return s.JobDeadline.UnmarshalText([]byte(value))
	case api.Retention:
		return s.Retention.UnmarshalText([]byte(value))
	case api.Port:
		port, err := strconv.ParseUint(value, 10, 16)
		if err != nil {
			return fmt.Errorf("%.50q is not a port. Use a number up to 65535, or 0 for any free port", value)
		}
		s.Port = int(port)
		return nil
	case api.Language:
		for _, language := range []string{"system", "en", "zh-TW"} {
			if strings.EqualFold(language, strings.ReplaceAll(value, "_", "-")) {
				s.Language = language
				return nil
			}
		}
		return fmt.Errorf("there is no language %.50q. Choose system, en or zh-TW", value)
	}
	return fmt.Errorf("there is no setting %.50q. See them all with `deskhand config get`", key)
}

// normal returns settings that were read from a file in their stored form, or says what is wrong with them.
func (s Settings) normal() (Settings, error) {
	for _, setting := range s.List() {
		if err := s.Set(setting.ID, setting.Value); err != nil {
			return s, fmt.Errorf("%s: %w", setting.ID, err)
		}
	}
	agents := s.Agents
	s.Agents = nil
	for i, agent := range agents {
		agent, err := agent.Normal()
		if err != nil {
			return s, fmt.Errorf("agent number %d: %w", i+1, err)
		}
		if s.index(agent.Name) >= 0 {
			return s, fmt.Errorf("two agents are named %q", agent.Name)
		}
		s.Agents = append(s.Agents, agent)
	}
	return s, nil
}

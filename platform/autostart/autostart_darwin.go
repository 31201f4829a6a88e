package autostart

import (
	"os"
	"path/filepath"

	"howett.net/plist"

	"deskhand"
)

// launchAgent has the keys of launchd.plist(5).
type launchAgent struct {
	Label                string
	ProgramArguments     []string
	EnvironmentVariables map[string]string `plist:",omitempty"`
	RunAtLoad            bool
	Disabled             bool `plist:",omitempty"`
	// Without it, launchd ends what is left of the process group when Deskhand quits.
	AbandonProcessGroup bool
	// Without it, launchd throttles Deskhand and every command that it runs.
	ProcessType            string
	LimitLoadToSessionType string
}

func location() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, "Library", "LaunchAgents", deskhand.App().ID+".plist"), err
}

func render(command []string, home string) ([]byte, error) {
	agent := launchAgent{
		Label: deskhand.App().ID, ProgramArguments: command, RunAtLoad: true,
		AbandonProcessGroup: true, ProcessType: "Interactive", LimitLoadToSessionType: "Aqua",
	}
	if home != "" {
		agent.EnvironmentVariables = map[string]string{homeVariable: home}
	}
	return plist.MarshalIndent(agent, plist.XMLFormat, "\t")
}

func isOn(content []byte) (bool, error) {
	var agent launchAgent
	_, err := plist.Unmarshal(content, &agent)
	return agent.RunAtLoad && !agent.Disabled, err
}

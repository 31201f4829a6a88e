package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/core/api"
	"deskhand/core/policy"
	"deskhand/core/text"
)

// grantFlags adds the flags that say what an agent may do, and returns what reads them.
// Each flag that is given replaces its list, and "none" empties it.
func grantFlags(cmd *cobra.Command) func(name string) (api.AgentChange, error) {
	flags := cmd.Flags()
	allow := flags.StringSlice("allow", nil, "capabilities: any of shell, app and files, or none")
	folders := flags.StringArray("folder", nil, "an approved folder; repeat it for more")
	readFolders := flags.StringArray("read-folder", nil, "a folder that file actions may only read; repeat it for more")
	mode := flags.String("commands", "", "for a command that is not listed: any (run it), ask, or listed (refuse it)")
	commands := flags.StringArray("command", nil, "an allowed command, such as 'git log ...'; repeat it for more")
	passEnv := flags.StringSlice("pass-env", nil, "a secret variable that commands may have; repeat it for more")
	mute := flags.Bool("mute", false, "store its notifications without showing them; --mute=false undoes it")
	noFiles := cobra.ShellCompDirectiveNoFileComp
	// These fail only for an unknown flag.
	_ = cmd.RegisterFlagCompletionFunc("allow", cobra.FixedCompletions([]string{"shell", "app", "files", "none"}, noFiles))
	_ = cmd.RegisterFlagCompletionFunc("commands", cobra.FixedCompletions([]string{"any", "ask", "listed"}, noFiles))
	_, _ = cmd.MarkFlagDirname("folder"), cmd.MarkFlagDirname("read-folder")

	return func(name string) (api.AgentChange, error) {
		change := api.AgentChange{Name: name}
		if flags.Changed("commands") {
			if strings.TrimSpace(*mode) == "" { // An unset shell variable must not allow any command.
				return change, errors.New("--commands is empty. Choose any, ask or listed")
			}
			change.Commands = new(policy.CommandMode(*mode))
		}
		if flags.Changed("mute") {
			change.Muted = mute
		}
		return change, cmp.Or(
			readList(cmd, "allow", *allow, &change.Capabilities, func(s string) (policy.Capability, error) { return policy.Capability(s), nil }),
			readList(cmd, "folder", *folders, &change.Folders, fullPath),
			readList(cmd, "read-folder", *readFolders, &change.ReadFolders, fullPath),
			readList(cmd, "command", *commands, &change.CommandList, policy.ParseEntry),
			readList(cmd, "pass-env", *passEnv, &change.PassEnv, func(s string) (string, error) { return s, nil }),
		)
	}
}

func readList[T any](cmd *cobra.Command, flag string, typed []string, into **[]T, parse func(string) (T, error)) error {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	list := []T{}
	*into = &list
	if len(typed) == 1 && (typed[0] == "" || strings.EqualFold(typed[0], "none")) {
		return nil
	}
	for _, word := range typed {
		if word == "" {
			return fmt.Errorf("one --%s is empty. Give it a value, or leave it out", flag)
		}
		item, err := parse(word)
		if err != nil {
			return err
		}
		list = append(list, item)
	}
	return nil
}

// fullPath also expands "~", which a shell leaves alone in --folder=~/code.
func fullPath(path string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	here, err := os.Getwd()
	return policy.Absolute(home, here, path), err
}

// explainGrant says on standard error what the agent may now do, with the honest sentence for each part.
func explainGrant(cmd *cobra.Command, grant api.Grant) {
	agent := grant.Agent
	if len(agent.Capabilities) == 0 {
		warn(cmd, "The agent "+agent.Name+" may do nothing yet. Grant it something with: deskhand agent set "+agent.Name+" --allow shell,app,files")
	}
	for _, c := range agent.Capabilities {
		warn(cmd, agent.Name+" has "+string(c)+". "+c.Caution())
	}
	for _, entry := range agent.CommandList {
		if caution := entry.Caution(); caution != "" && agent.Commands != policy.AnyCommand {
			warn(cmd, text.Visible(entry.String())+": "+caution)
		}
	}
	warn(cmd, grant.Warning)
}

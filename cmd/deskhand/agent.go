package main

import (
	"errors"

	"github.com/spf13/cobra"

	"deskhand/core/api"
	"deskhand/core/policy"
)

func agentCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "agent", Short: "Add, change and remove agents"}
	cmd.AddCommand(agentAddCommand(), agentSetCommand(), agentListCommand(), agentRemoveCommand(), agentTokenCommand())
	return cmd
}

// granting makes cmd send its grant flags by op.
func granting(cmd *cobra.Command, op api.Op[api.AgentChange, api.Grant], then func(*cobra.Command, api.Grant)) *cobra.Command {
	read := grantFlags(cmd)
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		change, err := read(args[0])
		if err != nil {
			return err
		}
		grant, err := do(cmd.Context(), op, change)
		if err == nil {
			explainGrant(cmd, grant)
			then(cmd, grant)
		}
		return err
	}
	return cmd
}

func agentAddCommand() *cobra.Command {
	return granting(&cobra.Command{
		Use:   "add NAME",
		Short: "Add an agent, and print its token",
		Example: `  deskhand agent add helper --allow shell,app --folder ~/code
  deskhand agent add careful --allow shell --commands ask --command 'git status'`,
	}, api.AddAgent, func(cmd *cobra.Command, grant api.Grant) {
		first := "agent.info"
		if a := grant.Agent; a.Can(policy.Shell) && a.Commands == policy.AnyCommand {
			first = `shell.run '{"command":"git","args":["--version"]}'`
		}
		warn(cmd, "Try a first call: deskhand call "+first+" --agent "+grant.Agent.Name)
		say(cmd, "%s", grant.Token)
	})
}

func agentSetCommand() *cobra.Command {
	cmd := granting(&cobra.Command{
		Use:               "set NAME",
		Short:             "Change an agent: each flag replaces its list, and none empties it",
		Example:           "  deskhand agent set helper --allow shell,files --pass-env GITHUB_TOKEN\n  deskhand agent set helper --allow none",
		ValidArgsFunction: completeAgents(),
	}, api.SetAgent, func(*cobra.Command, api.Grant) {})
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().NFlag() == 0 {
			return errors.New("nothing to change was named. Pass a flag, such as --allow shell; `deskhand agent set --help` has them all")
		}
		return nil
	}
	return cmd
}

func agentListCommand() *cobra.Command {
	return showing(&cobra.Command{Use: "list", Short: "List the agents"}, from(api.ListAgents), table[api.Agent]{
		header: "NAME\tCAPABILITIES\tFOLDERS\tREAD-ONLY\tCOMMANDS\tPASSED\tMUTED\tLAST SEEN",
		empty:  "There are no agents. Add one with `deskhand connect` or `deskhand agent add`.",
		row: func(a api.Agent) []any {
			commands := string(a.Commands)
			if a.Commands != policy.AnyCommand {
				commands += ": " + listed(a.CommandList)
			}
			return []any{a.Name, listed(a.Capabilities), listed(a.Folders), listed(a.ReadFolders), commands, listed(a.PassEnv), a.Muted, when(a.LastSeen)}
		},
	}.print)
}

func agentRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Short: "Remove an agent, and end all that it started", Args: cobra.ExactArgs(1), ValidArgsFunction: completeAgents(),
		RunE: func(cmd *cobra.Command, args []string) error {
			return change(cmd, api.RemoveAgent, api.Ref{ID: args[0]}, "Removed "+args[0]+".")
		},
	}
}

func agentTokenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "token NAME", Short: "Print an agent's token", Args: cobra.ExactArgs(1), ValidArgsFunction: completeAgents()}
	rotate := cmd.Flags().Bool("rotate", false, "replace it first, and end all that the old one started")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		grant, err := do(cmd.Context(), api.AgentToken, api.TokenRequest{Name: args[0], Rotate: *rotate})
		if err == nil {
			warn(cmd, grant.Warning)
			say(cmd, "%s", grant.Token)
		}
		return err
	}
	return cmd
}

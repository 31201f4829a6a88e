package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/core/api"
	"deskhand/core/connect"
	"deskhand/core/home"
)

func completeClients(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return connect.IDs(), cobra.ShellCompDirectiveNoFileComp
}

func connectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "connect CLIENT",
		Short: "Add an agent, and put Deskhand into its program's settings",
		Long: "Add an agent, and put Deskhand into its program's settings. An agent that exists changes only in what the flags name.\n" +
			"CLIENT is claude-code, claude-desktop, codex, cursor, vscode or gemini. With --print it may be any name.",
		Example: `  deskhand connect claude-code --allow shell,app --folder ~/code
  deskhand connect zed --allow shell --print`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeClients,
	}
	read := grantFlags(cmd)
	var agent string
	agentFlag(cmd, &agent, "the agent's name, if not the client's")
	printOnly := cmd.Flags().Bool("print", false, "print the entry to paste, and write no client's file")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		change, err := read(agent)
		if err != nil {
			return err
		}
		dir, err := home.Find()
		if err != nil {
			return err
		}
		owner, err := api.Owner(dir)
		if err != nil {
			return err
		}
		if *printOnly {
			return printEntry(cmd, owner, dir, args[0], change)
		}
		client, err := connect.Find(args[0])
		if err != nil {
			return err
		}
		installed := client.Installed()
		result, err := connect.Connect(cmd.Context(), owner, dir, client, change)
		if err != nil {
			return err
		}
		explainGrant(cmd, result.Grant)
		if !result.Changed {
			say(cmd, "%s is already connected as the agent %s, in %s.", client.Name, result.Grant.Agent.Name, result.File)
			return nil
		}
		sayWritten(cmd, result, "Added Deskhand to")
		say(cmd, "Restart %s, and it acts as the agent %s.", client.Name, result.Grant.Agent.Name)
		if !installed {
			warn(cmd, "No settings of "+client.Name+" were there before. If it runs elsewhere, such as in WSL or a container, use --print.")
		}
		return nil
	}
	return cmd
}

func printEntry(cmd *cobra.Command, owner *api.Client, dir home.Dir, id string, change api.AgentChange) error {
	snippetFor := connect.Snippet
	if client, err := connect.Find(id); err == nil {
		snippetFor, id = client.Snippet, cmp.Or(client.Agent(), id)
	}
	change.Name = cmp.Or(change.Name, id)
	snippet, err := snippetFor(dir, change.Name)
	if err != nil {
		return err
	}
	result, err := connect.Grant(cmd.Context(), owner, change)
	if err != nil {
		return err
	}
	explainGrant(cmd, result.Grant)
	_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSpace(snippet))
	return err
}

func disconnectCommand() *cobra.Command {
	return &cobra.Command{
		Use: "disconnect CLIENT", Short: "Take Deskhand out of a program's settings, and remove its agent", Args: cobra.ExactArgs(1), ValidArgsFunction: completeClients,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := connect.Find(args[0])
			if err != nil {
				return err
			}
			owner, err := ownerClient()
			if err != nil {
				return err
			}
			result, err := connect.Disconnect(cmd.Context(), owner, client)
			if result.Changed {
				sayWritten(cmd, result, "Removed Deskhand from")
			} else if err == nil {
				say(cmd, "Deskhand is not in %s.", result.File)
			}
			if name := result.Grant.Agent.Name; result.Removed {
				say(cmd, "Removed the agent %s.", name)
			} else if name != "" && err == nil {
				say(cmd, "The agent %s stays, since others may use it. To end its access: deskhand agent remove %s", name, name)
			}
			warn(cmd, result.Grant.Warning)
			return err
		},
	}
}

func sayWritten(cmd *cobra.Command, result connect.Result, done string) {
	say(cmd, "%s %s.", done, result.File)
	if result.Backup != "" {
		say(cmd, "The file as it was is %s.", result.Backup)
	}
}

package main

import (
	"github.com/spf13/cobra"

	"deskhand/core/builtin"
	"deskhand/core/mcp"
)

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp --agent NAME",
		Short: "Speak MCP on standard input and output",
		Long: "Speak MCP on standard input and output. An agent program runs this; `deskhand connect` sets that up.\n" +
			"It never starts Deskhand. While the app is down it lists the tools, and answers a call with how to start it.",
	}
	var agent string
	agentFlag(cmd, &agent, "the agent to call as")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, err := agentClient(agent)
		if err != nil {
			return err
		}
		return mcp.ServeProcess(cmd.Context(), builtin.Registry(builtin.Services{}), client)
	}
	return cmd
}

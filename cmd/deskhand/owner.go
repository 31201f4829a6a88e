package main

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"deskhand/core/api"
	"deskhand/core/home"
)

// ownerClient returns a client of the owner API of this user's data folder.
func ownerClient() (*api.Client, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, err
	}
	return api.Owner(dir)
}

// do carries out one operation as the owner.
func do[In, Out any](ctx context.Context, op api.Op[In, Out], in In) (Out, error) {
	owner, err := ownerClient()
	if err != nil {
		return *new(Out), err
	}
	return op.Do(ctx, owner, in)
}

// change carries out an operation, and says that it is done.
func change[In any](cmd *cobra.Command, op api.Op[In, api.Ack], in In, done string) error {
	ack, err := do(cmd.Context(), op, in)
	if err == nil {
		say(cmd, "%s", done)
		warn(cmd, ack.Warning)
	}
	return err
}

// completeFrom offers the ids of a listing.
func completeFrom[T any](op api.Op[api.None, []T], id func(T) string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		items, _ := do(cmd.Context(), op, api.None{}) // With no engine there is nothing to offer.
		for _, item := range items {
			ids = append(ids, id(item))
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

func completeAgents() cobra.CompletionFunc {
	return completeFrom(api.ListAgents, func(a api.Agent) string { return a.ID })
}

// agentFlag adds --agent.
func agentFlag(cmd *cobra.Command, name *string, usage string) {
	cmd.Flags().StringVar(name, "agent", "", usage)
	_ = cmd.RegisterFlagCompletionFunc("agent", completeAgents()) // It fails only for an unknown flag.
}

// agentClient returns a client that calls as the named agent or, inside an agent's command, as that one.
func agentClient(name string) (*api.Client, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, err
	}
	return api.AsAgent(dir, cmp.Or(name, os.Getenv(home.AgentVariable)))
}

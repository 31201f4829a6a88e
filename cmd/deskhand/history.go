package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/export"
	"deskhand/core/text"
)

// archive is the history or the notifications, which have the same flags.
type archive[T any] struct {
	noun   string
	list   api.Op[api.Query, api.Page[T]]
	clear  api.Op[api.Query, api.Cleared]
	export func(context.Context, *api.Client, api.Query, string) (int, error)
	table  table[T]
}

func (a archive[T]) command(cmd *cobra.Command, query *api.Query) *cobra.Command {
	const usualLimit = 50
	agentFlag(cmd, &query.Agent, "only this agent's")
	cmd.Flags().StringVar(&query.Search, "search", "", "only those that hold each of these words")
	cmd.Flags().IntVar(&query.Limit, "limit", usualLimit, "at most so many, or 0 for all; an export takes all unless this is given")
	file := cmd.Flags().String("export", "", "write them to a .csv or .jsonl file")
	clear := cmd.Flags().Bool("clear", false, "delete all that match")

	list := showing(cmd, func(cmd *cobra.Command) (items []T, err error) {
		owner, err := ownerClient()
		if err != nil {
			return nil, err
		}
		for item, err := range api.All(cmd.Context(), owner, a.list, *query) {
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return items, nil
	}, a.table.print).RunE

	cmd.MarkFlagsMutuallyExclusive("clear", "limit")
	cmd.MarkFlagsMutuallyExclusive("clear", "export") // What arrived between the two would be lost.
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range []string{"agent", "search", "outcome"} {
			// An unset shell variable must not delete everything.
			if flag := cmd.Flag(name); *clear && flag != nil && flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return fmt.Errorf("--%s is empty, so nothing was deleted. Give it a value, or leave it out", name)
			}
		}
		switch {
		case query.Limit < 0:
			return errors.New("--limit cannot be negative. Give a number, or 0 for all")
		case *clear:
			cleared, err := do(cmd.Context(), a.clear, *query)
			if err == nil {
				say(cmd, "Deleted %d %s.", cleared.Count, a.noun)
			}
			return err
		case cmd.Flags().Changed("export"):
			if !cmd.Flags().Changed("limit") {
				query.Limit = 0
			}
			return a.exportTo(cmd, *query, *file)
		}
		return list(cmd, args)
	}
	return cmd
}

func (a archive[T]) exportTo(cmd *cobra.Command, query api.Query, file string) error {
	owner, err := ownerClient()
	if err != nil {
		return err
	}
	count, err := a.export(cmd.Context(), owner, query, file)
	if err == nil {
		say(cmd, "Wrote %d %s to %s.", count, a.noun, file)
	}
	return err
}

func historyCommand() *cobra.Command {
	var query api.Query
	cmd := &cobra.Command{
		Use:     "history",
		Short:   "List calls and changes of settings, newest first",
		Example: "  deskhand history --agent helper --search 'git push'\n  deskhand history --outcome refused --json\n  deskhand history --export calls.csv",
	}
	cmd.Flags().StringVar((*string)(&query.Outcome), "outcome", "", "only those that are succeeded, failed, refused or running")
	return archive[api.Call]{noun: "calls", list: api.ListCalls, clear: api.ClearCalls, export: export.Calls, table: table[api.Call]{
		header: "ID\tWHEN\tAGENT\tACTION\tOUTCOME\tTOOK\tARGUMENTS",
		empty:  "No calls.",
		row: func(c api.Call) []any {
			return []any{
				c.ID, when(c.StartedAt), cmp.Or(c.Agent, "(you)"), strings.TrimPrefix(c.Action, action.Prefix),
				outcomeOf(c), took(c.DurationMs), text.Shorten(string(c.Arguments), 160),
			}
		},
	}}.command(cmd, &query)
}

func outcomeOf(c api.Call) string {
	outcome := cmp.Or(string(c.Code), string(c.Status))
	if c.Status == api.Success && c.Code == "" && c.Outcome() == api.WentWrong {
		outcome = "failed: " + exitOf(c.ExitCode, c.Signal)
	}
	if c.DryRun {
		outcome += " (dry run)"
	}
	return outcome
}

func exitOf(code *int, signal string) string {
	if code == nil {
		return signal
	}
	return fmt.Sprint("exit ", *code)
}

func notificationsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "notifications", Short: "List the agents' notifications, newest first", Example: "  deskhand notifications --limit 5"}
	markRead := cmd.Flags().Bool("mark-read", false, "then mark them all as read")
	cmd.PostRunE = func(cmd *cobra.Command, _ []string) (err error) {
		if *markRead {
			_, err = do(cmd.Context(), api.MarkRead, math.MaxInt64)
		}
		return err
	}
	return archive[api.Notification]{noun: "notifications", list: api.ListNotifications, clear: api.ClearNotifications, export: export.Notifications, table: table[api.Notification]{
		header: "ID\tWHEN\tAGENT\tSHOWN\tREAD\tTITLE\tBODY",
		empty:  "No notifications.",
		row: func(n api.Notification) []any {
			return []any{n.ID, when(n.SentAt), n.Agent, n.Shown, n.Read, n.Title, text.Shorten(n.Body, 200)}
		},
	}}.command(cmd, &api.Query{})
}

package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/core/api"
	"deskhand/core/policy"
	"deskhand/core/text"
)

func completeJobs() cobra.CompletionFunc {
	return completeFrom(api.ListJobs, func(j api.Job) string { return j.ID })
}

func jobsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "jobs", Short: "List running commands, jobs, and what finished ones left running"}
	output := &cobra.Command{Use: "output ID", Short: "Show the end of a command's output", Args: cobra.ExactArgs(1), ValidArgsFunction: completeJobs()}
	cmd.AddCommand(showing(output, func(cmd *cobra.Command) (api.Output, error) {
		return do(cmd.Context(), api.JobOutput, api.Ref{ID: cmd.Flags().Arg(0)})
	}, func(cmd *cobra.Command, o api.Output) error {
		say(cmd, "%s", strings.TrimSuffix(o.Stdout, "\n"))
		warn(cmd, strings.TrimSuffix(o.Stderr, "\n"))
		return nil
	}))
	return showing(cmd, from(api.ListJobs), table[api.Job]{
		header: "ID\tAGENT\tSTATE\tTOOK\tCOMMAND\tLEFT RUNNING",
		empty:  "Nothing is running.",
		row: func(j api.Job) []any {
			state := string(j.State)
			if j.State == api.JobExited {
				state += ": " + exitOf(j.ExitCode, j.Signal)
			}
			command := policy.Entry{Command: j.Command, Args: j.Args}
			return []any{j.ID, j.Agent, state, took(j.DurationMs), text.Shorten(command.String(), 120), api.NameProcesses(j.Leftovers)}
		},
	}.print)
}

func stopCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "stop ID | --all", Short: "End a command with all its descendants, or what it left running",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeJobs(),
	}
	all := cmd.Flags().Bool("all", false, "end every call, job and leftover")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var stopped api.Stopped
		switch {
		case *all == (len(args) == 1):
			return errors.New("give either an id from `deskhand jobs`, or --all")
		case *all:
			stopped, err = do(cmd.Context(), api.StopAll, api.None{})
		default:
			stopped, err = do(cmd.Context(), api.StopJob, api.Ref{ID: args[0]})
		}
		if err != nil {
			return err
		}
		if warning := stopped.Warning(); warning != "" {
			return errors.New(warning)
		}
		say(cmd, "Commands stopped: %d.", stopped.Count)
		return nil
	}
	return cmd
}

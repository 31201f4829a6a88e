package main

import (
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"deskhand/core/api"
	"deskhand/core/text"
)

func approvalsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "approvals", Short: "List the calls that wait for your answer"}
	return showing(cmd, from(api.ListApprovals), func(cmd *cobra.Command, approvals []api.Approval) error {
		if len(approvals) == 0 {
			say(cmd, "Nothing is waiting.")
		}
		for _, a := range approvals {
			printApproval(cmd, a)
		}
		return nil
	})
}

// printApproval shortens nothing, and puts each part on a line of its own, so that no part can pass for another.
func printApproval(cmd *cobra.Command, a api.Approval) {
	part := func(label, value string) {
		if value != "" {
			say(cmd, "  %-9s %s", label, text.Visible(value))
		}
	}
	say(cmd, "%s: %s asks to run a program, and waits %v more", a.ID, a.Agent, time.Until(a.ExpiresAt).Round(time.Second))
	part("program", a.Program)
	for _, arg := range a.Args {
		part("argument", `"`+arg+`"`)
	}
	part("folder", a.Cwd)
	part("tools", a.BinDir)
	part("input", a.Stdin)
	for _, name := range slices.Sorted(maps.Keys(a.Env)) {
		part("variable", name+"="+a.Env[name])
	}
	if a.Job {
		part("as a job", "it goes on running, and the agent can send it input")
	}
	part("reason", a.Reason)
	always := ""
	if entry, _ := a.Entry(); a.CanAlways {
		always = " [--always]"
		part("always", entry.Caution())
	}
	say(cmd, "  Answer with `deskhand approve %s%s` or `deskhand deny %s`.", a.ID, always, a.ID)
}

func deciding(cmd *cobra.Command, decision *api.Decision, done string) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = cobra.ExactArgs(1), completeFrom(api.ListApprovals, func(a api.Approval) string { return a.ID })
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		decision.ID = args[0]
		return change(cmd, api.Decide, *decision, done)
	}
	return cmd
}

func approveCommand() *cobra.Command {
	cmd, decision := &cobra.Command{Use: "approve ID", Short: "Let a waiting call run"}, &api.Decision{Allow: true}
	cmd.Flags().BoolVar(&decision.Always, "always", false, "also add exactly this command to the agent's list")
	return deciding(cmd, decision, "Allowed.")
}

func denyCommand() *cobra.Command {
	return deciding(&cobra.Command{Use: "deny ID", Short: "Refuse a waiting call"}, &api.Decision{}, "Denied.")
}

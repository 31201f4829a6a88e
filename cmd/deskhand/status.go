package main

import (
	"github.com/spf13/cobra"

	"deskhand/core/api"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show whether the engine runs, where, and what it is doing"}
	return showing(cmd, from(api.GetStatus), func(cmd *cobra.Command, s api.Status) error {
		state := "running"
		if s.Paused {
			state = "paused"
		}
		say(cmd, "%s %s is %s at %s (pid %d).", s.Name, s.Version, state, s.URL, s.PID)
		say(cmd, "Data folder: %s", s.Home)
		say(cmd, "Agents: %d. Calls under way: %d. Jobs: %d. Leftovers: %d. Waiting for you: %d. Unread notifications: %d.",
			s.Agents, s.Calls, s.Jobs, s.Leftovers, s.Approvals, s.Unread)
		for _, notice := range s.Notices {
			say(cmd, "Notice: %s", notice.Message)
		}
		return nil
	})
}

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor", Short: "Show what works on this desktop, and the remedy for what does not"}
	return showing(cmd, from(api.Doctor), table[api.Finding]{
		header: "CHECK\tWORKS\tDETAIL",
		row: func(f api.Finding) []any {
			if f.OK {
				return []any{f.ID, "yes", f.Detail}
			}
			return []any{f.ID, "no", f.Detail + " " + f.Remedy}
		},
	}.print)
}

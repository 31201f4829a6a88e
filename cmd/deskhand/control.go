package main

import (
	"github.com/spf13/cobra"

	"deskhand/core/api"
)

func pauseCommand() *cobra.Command {
	return &cobra.Command{Use: "pause", Short: "Refuse new calls, also after a restart", RunE: func(cmd *cobra.Command, _ []string) error {
		return change(cmd, api.Pause, api.None{}, "Paused. What is running goes on; `deskhand stop --all` ends it.")
	}}
}

func resumeCommand() *cobra.Command {
	return &cobra.Command{Use: "resume", Short: "Accept calls again", RunE: func(cmd *cobra.Command, _ []string) error {
		return change(cmd, api.Resume, api.None{}, "Resumed.")
	}}
}

func quitCommand() *cobra.Command {
	return &cobra.Command{Use: "quit", Short: "End the engine, with its calls and jobs", RunE: func(cmd *cobra.Command, _ []string) error {
		leftovers, err := do(cmd.Context(), api.Quit, api.None{})
		if err != nil {
			return err
		}
		say(cmd, "Deskhand has quit.")
		for _, job := range leftovers {
			say(cmd, "%s", leftRunning(job))
		}
		return nil
	}}
}

func setupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "setup", Short: "Install what a desktop needs"}
	cmd.AddCommand(&cobra.Command{Use: "gnome", Short: "Install the GNOME Shell extension that lets Deskhand see windows", RunE: func(cmd *cobra.Command, _ []string) error {
		_, err := do(cmd.Context(), api.SetupGNOME, api.None{})
		if err == nil {
			say(cmd, "The extension is installed. It needs a new login: log out, and in again.")
		}
		return err
	}})
	return cmd
}

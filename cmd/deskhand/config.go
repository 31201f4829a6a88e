package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/core/api"
)

func configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show or change the settings",
		Long: `Show or change the settings:

  run-deadline   the longest that shell.run may take, such as 10m
  job-deadline   the longest that a job may take, such as 8h
  retention      how long the history is kept, such as 90d
  port           where the endpoint listens, from the next start; 0 picks a free one
  language       of the window: system, en or zh-TW
  autostart      start the tray app at login: on or off`,
		Example: "  deskhand config get\n  deskhand config set run-deadline 30m",
	}
	keys := completeFrom(api.ListSettings, func(s api.Setting) string { return s.ID })
	get := &cobra.Command{Use: "get [KEY]", Short: "Show the settings, or the value of one", Args: cobra.MaximumNArgs(1), ValidArgsFunction: keys}
	cmd.AddCommand(showing(get, fetchSettings, printSettings), &cobra.Command{
		Use: "set KEY VALUE", Short: "Change a setting", Args: cobra.ExactArgs(2), ValidArgsFunction: keys,
		RunE: func(cmd *cobra.Command, args []string) error {
			return change(cmd, api.SetSetting, api.Setting{ID: args[0], Value: args[1]}, args[0]+" is now "+args[1]+".")
		},
	})
	return cmd
}

func fetchSettings(cmd *cobra.Command) ([]api.Setting, error) {
	settings, err := from(api.ListSettings)(cmd)
	if err != nil || cmd.Flags().NArg() == 0 {
		return settings, err
	}
	key := cmd.Flags().Arg(0)
	if settings = slices.DeleteFunc(settings, func(s api.Setting) bool { return !strings.EqualFold(s.ID, key) }); len(settings) == 0 {
		return nil, fmt.Errorf("there is no setting %q. See them all with `deskhand config get`", key)
	}
	return settings, nil
}

func printSettings(cmd *cobra.Command, settings []api.Setting) error {
	if cmd.Flags().NArg() > 0 {
		say(cmd, "%s", settings[0].Value)
		return nil
	}
	return table[api.Setting]{header: "KEY\tVALUE", row: func(s api.Setting) []any { return []any{s.ID, s.Value} }}.print(cmd, settings)
}

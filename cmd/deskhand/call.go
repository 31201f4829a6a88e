package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"deskhand/core/api"
	"deskhand/core/builtin"
)

func callCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "call ACTION [JSON]",
		Short: "Call an action as an agent, and print the answer",
		Long:  "Call an action as an agent, and print the answer. It exits 0 only on the status success.\nWith - for JSON, the arguments come from standard input.",
		Example: `  deskhand call shell.run '{"command":"git","args":["status"]}' --agent helper
  deskhand call app.list --agent helper`,
		Args: cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return builtin.Registry(builtin.Services{}).Names(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	var agent string
	var req api.Request
	agentFlag(cmd, &agent, "the agent to call as")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "make every check, and do nothing")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "tell the owner why")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		client, err := agentClient(agent)
		if err != nil {
			return err
		}
		if req.Action = args[0]; len(args) > 1 {
			if req.Arguments, err = readArguments(cmd, args[1]); err != nil {
				return err
			}
		}
		response, err := client.Call(cmd.Context(), req)
		if errors.Is(err, context.Canceled) {
			return errors.New("the call was cancelled")
		} else if err != nil {
			return err
		}
		if err := printJSON(cmd.OutOrStdout(), response); err != nil || response.Error == nil {
			return err
		}
		warn(cmd, fmt.Sprintf("deskhand: %s: %s", response.Error.Code, response.Error.Message))
		return errSaid
	}
	return cmd
}

func readArguments(cmd *cobra.Command, typed string) (arguments jsontext.Value, err error) {
	if arguments = jsontext.Value(typed); typed == "-" {
		input := transform.NewReader(cmd.InOrStdin(), unicode.BOMOverride(transform.Nop))
		if arguments, err = io.ReadAll(io.LimitReader(input, api.MaxBodyBytes+1)); err != nil {
			return nil, err
		}
	}
	if len(arguments) > api.MaxBodyBytes {
		return nil, api.ErrTooLarge()
	}
	if !arguments.IsValid(api.Lenient()) {
		return nil, errors.New(`the arguments are not JSON. Pass one object in single quotes, such as '{"command":"git"}', or pass - and send it on standard input`)
	}
	return arguments, nil
}

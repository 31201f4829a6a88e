// Deskhand is the console program: the engine without a tray, and a client of whichever engine runs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"deskhand"
	"deskhand/core/host"
	"deskhand/core/text"
	"deskhand/platform/self"
)

func main() {
	self.Dispatch(host.Modes()...)
	os.Exit(run())
}

// errSaid makes a command fail that has already said why.
var errSaid = errors.New("failed")

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := rootCommand().ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errSaid) {
		fmt.Fprintln(os.Stderr, "deskhand:", text.VisibleLines(err.Error()))
	}
	return 1
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "deskhand",
		Short: "Let AI agents act on your desktop, as far as you allow",
		Example: `  deskhand serve                # or start deskhand-tray
  deskhand agent add helper --allow shell --folder ~/code
  deskhand call shell.run '{"command":"git","args":["status"]}' --agent helper
  deskhand history`,
		Version:       deskhand.App().Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(withHelpHint)
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"The engine:", []*cobra.Command{serveCommand(), statusCommand(), doctorCommand(), pauseCommand(), resumeCommand(), quitCommand(), configCommand(), setupCommand()}},
		{"Agents:", []*cobra.Command{agentCommand(), connectCommand(), disconnectCommand(), callCommand(), mcpCommand()}},
		{"What they do:", []*cobra.Command{historyCommand(), notificationsCommand(), jobsCommand(), stopCommand(), approvalsCommand(), approveCommand(), denyCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.InitDefaultCompletionCmd()
	explainArguments(root)
	return root
}

func withHelpHint(command *cobra.Command, err error) error {
	return fmt.Errorf("%w. Usage: %s", err, command.UseLine())
}

// explainArguments makes each command refuse stray arguments, and show its usage when they are wrong.
func explainArguments(parent *cobra.Command) {
	for _, command := range parent.Commands() {
		check := command.Args
		if check == nil {
			check = cobra.NoArgs
		}
		command.Args = func(command *cobra.Command, args []string) error {
			if err := check(command, args); err != nil {
				return withHelpHint(command, err)
			}
			return nil
		}
		if !command.Runnable() {
			// Cobra would answer a mistyped subcommand with help, and success.
			command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
		explainArguments(command)
	}
}

package main

import (
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"deskhand/core/api"
	"deskhand/core/home"
	"deskhand/core/host"
	"deskhand/core/text"
	"deskhand/platform/mainloop"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the engine without a tray, until it is quit",
		Example: "  deskhand serve --port 0",
	}
	port := cmd.Flags().Int("port", 0, "listen on this port in place of the one in the settings; 0 picks a free one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var options host.Options
		if options.Dir, err = home.Find(); err != nil {
			return err
		}
		if cmd.Flags().Changed("port") {
			options.Port = port
		}
		mainloop.Run(func() { err = serve(cmd, options) })
		return err
	}
	return cmd
}

func serve(cmd *cobra.Command, options host.Options) error {
	ctx := cmd.Context()
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup, a closed terminal is no reason to quit.
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	h, err := host.Start(options)
	if err != nil {
		return err
	}
	warn(cmd, "Deskhand answers at "+h.URL()+". End it with Ctrl-C or `deskhand quit`.")
	for _, notice := range h.Status().Notices {
		warn(cmd, notice.Message)
	}
	select {
	case <-ctx.Done():
	case <-h.Done():
	}
	for _, job := range h.Close() {
		warn(cmd, leftRunning(job))
	}
	return nil
}

func leftRunning(job api.Job) string {
	return "Left running by " + job.Agent + "'s " + job.Command + ", and no longer tracked: " + text.Visible(api.NameProcesses(job.Leftovers))
}

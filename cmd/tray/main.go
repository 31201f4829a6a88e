// Deskhand-tray is the desktop app: the engine, its endpoint, a tray icon and a window.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"

	"deskhand"
	"deskhand/core/host"
	"deskhand/gui/resident"
	"deskhand/gui/window"
	"deskhand/platform/self"
)

const usage = `Usage: deskhand-tray [--port N] [--background]

Starts Deskhand with its tray icon, and opens the window. If Deskhand is running, it only opens the window.

  --port N       listen on this port in place of the one in the settings; 0 picks a free one
  --background   open no window, unless the desktop has no tray
  --version      print the version
`

func main() {
	self.Dispatch(append(host.Modes(), window.Mode())...)

	var options resident.Options
	flag.Usage = func() { fmt.Fprint(os.Stderr, usage) }
	flag.BoolVar(&options.Background, "background", false, "")
	flag.Func("port", "", func(value string) error {
		port, err := strconv.ParseUint(value, 10, 16)
		if err != nil {
			return errors.New("give a number from 0 to 65535")
		}
		options.Port = new(int(port))
		return nil
	})
	version := flag.Bool("version", false, "")
	flag.Parse()

	switch {
	case *version:
		fmt.Println("deskhand-tray", deskhand.App().Version)
	case flag.NArg() > 0:
		fmt.Fprintf(os.Stderr, "deskhand-tray takes no %q. Commands belong to the `deskhand` program.\n\n%s", flag.Arg(0), usage)
		os.Exit(2)
	default:
		if err := resident.Run(options); err != nil {
			fmt.Fprintln(os.Stderr, "deskhand-tray:", err)
			os.Exit(1)
		}
	}
}

// Package self starts this program again in a child mode, and runs that mode in the child.
package self

import (
	"os"
	"os/exec"
	"strings"
)

const modeFlag = "--child="

// Mode is a job that this program does as a child of itself.
type Mode struct {
	Name string
	// Main does the job and returns the exit code.
	Main func(args []string) int
}

// Dispatch runs the mode that this process was started in, and exits. In any other process it returns.
// It must come first in main, and in the TestMain of a package whose tests start a child.
func Dispatch(modes ...Mode) {
	if len(os.Args) < 2 {
		return
	}
	name, isChild := strings.CutPrefix(os.Args[1], modeFlag)
	for _, mode := range modes {
		if isChild && mode.Name == name {
			os.Exit(mode.Main(os.Args[2:]))
		}
	}
}

// Command returns a command that starts this very build in the named mode, apart from our terminal and its signals.
func Command(mode string, args ...string) *exec.Cmd {
	cmd := exec.Command(executable(), append([]string{modeFlag + mode}, args...)...)
	cmd.Args[0] = os.Args[0]
	Detach(cmd)
	return cmd
}

// Detach makes cmd start apart from our terminal and its signals, so that it can outlive us.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = detached() }

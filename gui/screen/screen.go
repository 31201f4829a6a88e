// Package screen names the window's screens, and starts the process that shows one.
package screen

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"

	"deskhand"
	"deskhand/core/home"
	"deskhand/platform/self"
	"deskhand/platform/slack"
)

// Name is a screen that the window can be asked to show.
type Name string

// The screens.
const (
	// Any leaves the choice to the window.
	Any           Name = ""
	Agents        Name = "agents"
	Activity      Name = "activity"
	Running       Name = "running"
	Notifications Name = "notifications"
	Settings      Name = "settings"
	// Quit asks whether to quit.
	Quit Name = "quit"
	// Problem shows the message that follows it, in place of an engine.
	Problem Name = "problem"
)

const (
	// Mode is the child mode of the window. Its arguments are a Name, and for Problem the message.
	Mode = "window"
	// Shown is the line that the child prints once the window is up, whether its own or one that was open.
	Shown = "shown"
	// ClassVariable is where GLFW reads the instance name of an X11 window from.
	ClassVariable = "RESOURCE_NAME"
)

// Open starts the window's process, and returns it once the window is up. The caller waits for it.
func Open(dir home.Dir, name Name, args ...string) (*exec.Cmd, error) {
	cmd := self.Command(Mode, append([]string{string(name)}, args...)...)
	cmd.Env = append(os.Environ(), home.Variable+"="+string(dir), ClassVariable+"="+deskhand.App().ID)
	// A file and no pipe, since the window may outlive us.
	log := dir.File("window.log")
	if file, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600); err == nil {
		defer file.Close()
		cmd.Stderr = file
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = slack.Start(cmd)
	}
	if err != nil {
		return nil, fmt.Errorf("the window could not be started: %w. Start Deskhand again", err)
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if lines.Text() == Shown {
			return cmd, nil
		}
	}
	_ = cmd.Wait() // The log says more than the exit code.
	return nil, fmt.Errorf("the window could not open; it needs OpenGL 2.1, and on Linux X11 or Xwayland. "+
		"Update the graphics driver, or use the `deskhand` command, which does all that the window does. The cause is in %s", log)
}

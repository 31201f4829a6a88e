//go:build linux

package entries

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/wayland/session"
	"deskhand/platform/proc"
	"deskhand/platform/self"
	"deskhand/platform/slack"
)

// Launch implements adapter.Catalog.
func (c *Catalog) Launch(ctx context.Context, wanted adapter.Entry, env []string) (adapter.Launch, error) {
	e := c.current().byID[wanted.ID]
	if e == nil || e.Hidden {
		return adapter.Launch{}, errors.New("it is no longer installed")
	}
	if e.onBus {
		// The specification keeps Exec for where the bus cannot start the app. It is no second try for an app that failed.
		if offered, err := e.activate(ctx, env); offered || e.exec == "" {
			return adapter.Launch{}, err
		}
	}
	if err := ctx.Err(); err != nil {
		return adapter.Launch{}, err
	}
	return e.start(env)
}

// activate has the session bus start the app, and tells whether the app is on offer there.
func (e entry) activate(ctx context.Context, env []string) (offered bool, err error) {
	bus, err := session.Env(env).Bus(ctx)
	if err != nil {
		return false, fmt.Errorf("the session bus cannot be reached: %w", err)
	}
	defer bus.Close()
	path := dbus.ObjectPath("/" + strings.NewReplacer(".", "/", "-", "_").Replace(e.ID))
	if !path.IsValid() || !strings.Contains(e.ID, ".") {
		return false, errors.New("its id is no D-Bus name")
	}
	err = bus.Object(e.ID, path).CallWithContext(ctx, "org.freedesktop.Application.Activate", 0, map[string]dbus.Variant{}).Err
	failure, _ := errors.AsType[dbus.Error](err)
	absent := []string{"ServiceUnknown", "UnknownMethod", "UnknownInterface", "UnknownObject"}
	return !slices.Contains(absent, strings.TrimPrefix(failure.Name, "org.freedesktop.DBus.Error.")), err
}

// start runs Exec with no pipe to us, so that nothing breaks in the app when we exit.
func (e entry) start(env []string) (adapter.Launch, error) {
	words, err := e.commandLine()
	if err != nil {
		return adapter.Launch{}, err
	}
	folder := cmp.Or(e.workingFolder, proc.Getenv(env, "HOME"), "/")
	if _, err := os.Stat(folder); err != nil {
		return adapter.Launch{}, fmt.Errorf("its working folder %q is missing", folder)
	}
	program, err := findProgram(words[0], folder, env)
	if err != nil {
		return adapter.Launch{}, err
	}
	if e.Hosted {
		terminal, err := findTerminal(env)
		if err != nil {
			return adapter.Launch{}, err
		}
		program, words = terminal[0], slices.Concat(terminal, []string{program}, words[1:])
	}
	cmd := &exec.Cmd{Path: program, Args: words, Dir: folder, Env: proc.Setenv(slices.Clone(env), "PWD", folder)}
	self.Detach(cmd)
	if err := slack.Start(cmd); err != nil {
		return adapter.Launch{}, err
	}
	exited, pid := make(chan error, 1), cmd.Process.Pid
	go func() { exited <- cmd.Wait() }()
	return adapter.Launch{PID: pid, Exited: exited, Includes: func(other int) bool {
		leader, err := unix.Getsid(other)
		return err == nil && leader == pid
	}}, nil
}

// findProgram looks a bare name up on the owner's PATH, and takes any other relative to the folder.
func findProgram(name, folder string, env []string) (path string, err error) {
	switch {
	case !strings.Contains(name, "/"):
		path, err = proc.Look(name, env)
	case filepath.IsAbs(name):
		path, err = exec.LookPath(name)
	default:
		path, err = exec.LookPath(filepath.Join(folder, name))
	}
	if err != nil {
		return "", fmt.Errorf("its program %q is missing or not executable", name)
	}
	return path, nil
}

// findTerminal returns the words that run a command, given as further words, in the owner's terminal.
func findTerminal(env []string) ([]string, error) {
	known := [][]string{
		{"xdg-terminal-exec"}, {"x-terminal-emulator", "-e"},
		{"ptyxis", "--"}, {"kgx", "--"}, {"gnome-terminal", "--"}, {"konsole", "-e"}, {"xfce4-terminal", "-x"}, {"mate-terminal", "-x"},
		{"foot"}, {"kitty"}, {"alacritty", "-e"}, {"xterm", "-e"},
	}
	if chosen := proc.Getenv(env, "TERMINAL"); chosen != "" {
		words := []string{chosen, "-e"}
		if i := slices.IndexFunc(known, func(k []string) bool { return k[0] == filepath.Base(chosen) }); i >= 0 {
			words = append(words[:1], known[i][1:]...)
		}
		known = slices.Insert(known, 0, words)
	}
	for _, words := range known {
		if path, err := findProgram(words[0], "/", env); err == nil {
			return append([]string{path}, words[1:]...), nil
		}
	}
	return nil, &platform.UnavailableError{
		Reason: "This app runs in a terminal, and none was found.",
		Remedy: "Install one, such as xterm, or name yours in the TERMINAL variable.",
	}
}

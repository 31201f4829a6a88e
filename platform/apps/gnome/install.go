package gnome

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"deskhand/platform/apps/wayland/session"
	"deskhand/platform/proc"
	"deskhand/platform/slack"
)

const schema = "org.gnome.shell"

// Install installs the extension for the user whose environment this is, and switches it on.
// The Shell loads a new extension only at the next login.
func Install(ctx context.Context, env []string) error {
	version, err := output(ctx, env, "gnome-shell", "--version")
	if errors.Is(err, proc.ErrNotFound) {
		return unavailable("GNOME Shell is not installed.", "Other desktops need no setup: `deskhand doctor` shows what works on this one.")
	} else if err != nil {
		return fmt.Errorf("cannot tell the version of GNOME Shell: %w", err)
	}
	files, err := extensionFor(strings.TrimPrefix(version, "GNOME Shell "))
	if err != nil {
		return err
	}
	if err := files.write(env); err != nil {
		return unavailable(fmt.Sprintf("The GNOME extension cannot be saved: %v.", err), "Put that right, and try again.")
	}
	// The Shell's own EnableExtension refuses an extension that was not there at login.
	if err := errors.Join(setListed(ctx, env, "enabled-extensions", true), setListed(ctx, env, "disabled-extensions", false)); err != nil {
		return unavailable(fmt.Sprintf("The GNOME extension is installed, but cannot be switched on: %v.", err),
			"Log out and in again, and switch it on in the Extensions app.")
	}
	if off, _ := output(ctx, env, "gsettings", "get", schema, "disable-user-extensions"); off == "true" {
		return allSwitchedOff()
	}
	return nil
}

// setListed puts the extension on one of the Shell's lists, or takes it off, and keeps the others there.
func setListed(ctx context.Context, env session.Env, key string, listed bool) error {
	list, err := readList(ctx, env, key)
	if err != nil || slices.Contains(list, uuid()) == listed {
		return err
	}
	if listed {
		list = append(list, uuid())
	} else {
		list = slices.DeleteFunc(list, func(id string) bool { return id == uuid() })
	}
	if _, err := output(ctx, env, "gsettings", "set", schema, key, dbus.MakeVariant(list).String()); err != nil {
		return err
	}
	// gsettings reports success even when it has nowhere to save.
	if list, err = readList(ctx, env, key); err == nil && slices.Contains(list, uuid()) != listed {
		return fmt.Errorf("gsettings did not save %s", key)
	}
	return err
}

func readList(ctx context.Context, env session.Env, key string) (list []string, err error) {
	text, err := output(ctx, env, "gsettings", "get", schema, key)
	if err != nil {
		return nil, err
	}
	value, err := dbus.ParseVariant(text, dbus.SignatureOf(list))
	if err != nil {
		return nil, fmt.Errorf("%s is %q: %w", key, text, err)
	}
	err = value.Store(&list)
	return list, err
}

// output runs a program from the owner's PATH.
func output(ctx context.Context, env session.Env, name string, args ...string) (string, error) {
	path, err := proc.Look(name, env)
	if err != nil {
		return "", err
	}
	var out, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = env, &out, &stderr
	if err = slack.Start(cmd); err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", name, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(bytes.TrimSpace(out.Bytes())), nil
}

package autostart

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"deskhand"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKey is where Settings and Task Manager turn an entry off: the first byte of its value is then odd.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	// maxCommand is the longest command line that Windows runs from runKey.
	maxCommand = 260
)

func enable(command []string, home string) error {
	// The key cannot carry a variable, and without this one Deskhand would start with other agents and grants.
	if home != "" && !isAccountHome(home) {
		return fmt.Errorf(`%[1]s would not be set at login; set it for your account first, with: setx %[1]s "%[2]s"`, homeVariable, home)
	}
	line := windows.ComposeCommandLine(command)
	if len(utf16.Encode([]rune(line))) > maxCommand {
		return fmt.Errorf("%s is longer than the %d characters that Windows starts; move Deskhand to a shorter path", line, maxCommand)
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return errors.Join(key.SetStringValue(deskhand.App().Name, line), remove(approvedKey))
}

// isAccountHome tells whether a fresh login has home as its data folder.
func isAccountHome(home string) bool {
	login, _ := windows.GetCurrentProcessToken().Environ(false)
	for _, variable := range login {
		if name, value, _ := strings.Cut(variable, "="); strings.EqualFold(name, homeVariable) {
			return strings.EqualFold(filepath.Clean(value), home)
		}
	}
	return false
}

func disable() error { return errors.Join(remove(runKey), remove(approvedKey)) }

func enabled() (bool, error) {
	line, err := read(runKey)
	if err != nil || len(line) == 0 {
		return false, err
	}
	state, err := read(approvedKey)
	return len(state) == 0 || state[0]%2 == 0, err
}

func read(path string) (value []byte, err error) {
	err = withKey(path, registry.QUERY_VALUE, func(key registry.Key) error {
		size, _, err := key.GetValue(deskhand.App().Name, nil)
		if err == nil {
			value = make([]byte, size)
			_, _, err = key.GetValue(deskhand.App().Name, value)
		}
		return err
	})
	return value, err
}

func remove(path string) error {
	return withKey(path, registry.SET_VALUE, func(key registry.Key) error { return key.DeleteValue(deskhand.App().Name) })
}

// withKey takes a missing key or value for no error.
func withKey(path string, access uint32, use func(registry.Key) error) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, access)
	if err == nil {
		defer key.Close()
		err = use(key)
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

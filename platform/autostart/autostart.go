// Package autostart makes the system start Deskhand when its owner logs in.
package autostart

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const homeVariable = "DESKHAND_HOME"

// Set turns the start at login on or off. Turning it on replaces an earlier program and arguments.
// If DESKHAND_HOME is set, the program gets it too; on Windows it must be one of the account's own variables.
func Set(on bool, program string, args ...string) error {
	if !on {
		if err := disable(); err != nil {
			return fmt.Errorf("could not turn off the start at login: %w", err)
		}
		return nil
	}
	if err := turnOn(program, args); err != nil {
		return fmt.Errorf("could not turn on the start at login: %w", err)
	}
	return nil
}

// Enabled tells whether Deskhand is set to start at login, and was not turned off in the system's own settings.
func Enabled() (bool, error) {
	on, err := enabled()
	if err != nil {
		return false, fmt.Errorf("could not read the start at login: %w", err)
	}
	return on, nil
}

// turnOn makes paths absolute, since a login starts in another folder.
func turnOn(program string, args []string) error {
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	home := os.Getenv(homeVariable)
	if home != "" {
		if home, err = filepath.Abs(home); err != nil {
			return err
		}
	}
	command := append([]string{program}, args...)
	for _, word := range slices.Concat(command, []string{home}) {
		if !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsControl) {
			return fmt.Errorf("%q is not printable text; choose another name for it", word)
		}
	}
	return enable(command, home)
}

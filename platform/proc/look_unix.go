//go:build unix

package proc

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func sameName(a, b string) bool { return a == b }

func plainOutput() []string { return nil }

func fileNames(command string, _ []string) []string { return []string{command} }

func isProgram(path string) bool {
	var stat unix.Stat_t
	return unix.Stat(path, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG && unix.Access(path, unix.X_OK) == nil
}

func notFound(command string) error { return fmt.Errorf("%q: %w", command, ErrNotFound) }

func checkArgs(_ string, args []string) error {
	for i, arg := range args {
		if len(arg) > longestArg() {
			return errTooLong(fmt.Sprintf("args[%d] has %d bytes, and this system takes %d", i, len(arg), longestArg()))
		}
	}
	return nil
}

package proc

import (
	"fmt"
	"path/filepath"
	"slices"
)

// Look returns the file that a bare command name means, by the PATH (and on Windows the PATHEXT) of env.
// It never searches the working folder, nor any other relative entry of PATH.
func Look(command string, env []string) (string, error) {
	if command != "" && filepath.Base(command) == command {
		names := fileNames(command, env)
		for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
			if !filepath.IsAbs(dir) {
				continue
			}
			for _, name := range names {
				if path := filepath.Join(dir, name); isProgram(path) {
					return path, nil
				}
			}
		}
	}
	return "", notFound(command)
}

// CheckArgs refuses, with an ErrArguments, arguments that are known not to reach the program at path unchanged.
func CheckArgs(path string, args []string) error {
	if i := slices.IndexFunc(args, hasNUL); i >= 0 {
		return fmt.Errorf("%w: args[%d] holds a NUL character, which no program can receive. Remove it, or send the data in stdin", ErrArguments, i)
	}
	return checkArgs(path, args)
}

func errTooLong(limit string) error {
	return fmt.Errorf("%w: they are too long (%s). Send long text in stdin or in a file, or make several calls", ErrArguments, limit)
}

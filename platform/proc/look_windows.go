package proc

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/sys/windows"

	"deskhand/platform/proc/batch"
)

const (
	// runnable are the kinds of file that start without a file association, in the usual order of PATHEXT.
	runnable = ".com .exe .bat .cmd"
	builtIns = "assoc break call cd chdir cls color copy date del dir echo endlocal erase exit for ftype goto if md " +
		"mkdir mklink move path pause popd prompt pushd rd rem ren rename rmdir set setlocal shift start time title type ver verify vol"
	// longestLine is what CreateProcess takes, in UTF-16 units.
	longestLine = 32766
)

func sameName(a, b string) bool { return strings.EqualFold(a, b) }

// These ignore the console's code page, which the keeper sets to UTF-8.
func plainOutput() []string { return []string{"PYTHONIOENCODING=utf-8", "WSL_UTF8=1"} }

func fileNames(command string, env []string) []string {
	if strings.Contains(command, ":") { // It would name a stream of some other file.
		return nil
	}
	known := strings.Fields(runnable)
	extensions := strings.FieldsFunc(strings.ToLower(Getenv(env, "PATHEXT")), func(r rune) bool { return strings.ContainsRune(`;, "`, r) })
	if !slices.Contains(extensions, ".exe") { // Nobody means that: some launchers hand on a damaged PATHEXT.
		extensions = known
	}
	var names []string
	if slices.Contains(known, strings.ToLower(filepath.Ext(command))) {
		names = append(names, command)
	}
	for _, extension := range extensions {
		if slices.Contains(known, extension) {
			names = append(names, command+extension)
		}
	}
	return names
}

// isProgram does not open the file: a Store alias is a reparse point that only CreateProcess can follow.
func isProgram(path string) bool {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return false
	}
	attributes, err := windows.GetFileAttributes(name)
	return err == nil && attributes&windows.FILE_ATTRIBUTE_DIRECTORY == 0
}

func notFound(command string) error {
	if slices.Contains(strings.Fields(builtIns), strings.ToLower(command)) {
		return fmt.Errorf("%q: %w", command, ErrNotProgram)
	}
	return fmt.Errorf("%q: %w", command, ErrNotFound)
}

func checkArgs(path string, args []string) error {
	if i := slices.IndexFunc(args, func(arg string) bool { return !utf8.ValidString(arg) }); i >= 0 {
		return fmt.Errorf("%w: args[%d] is not valid Unicode text. Send the data in stdin or in a file", ErrArguments, i)
	}
	_, err := commandLine(path, append([]string{path}, args...))
	return err
}

func commandLine(path string, argv []string) (string, error) {
	if batch.Is(path) {
		line, err := batch.CommandLine(path, argv[1:])
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrArguments, err)
		}
		return line, nil
	}
	// Programs find their own files by the first word, so it is the path whatever the name.
	line := windows.ComposeCommandLine(append([]string{path}, argv[1:]...))
	if size := len(utf16.Encode([]rune(line))); size > longestLine {
		return "", errTooLong(fmt.Sprintf("%d characters, and Windows takes %d", size, longestLine))
	}
	return line, nil
}

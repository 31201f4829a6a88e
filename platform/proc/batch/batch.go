// Package batch writes the command line that hands arguments to a .bat or .cmd file uninterpreted.
//
// cmd.exe parses that line, and parses the arguments again wherever the script uses them. No escape survives
// both, but quotes do. So what quotes make inert is quoted, and the rest is refused.
package batch

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// longest is what cmd.exe takes, in UTF-16 units.
const longest = 8191

// Is reports whether Windows would hand the file to cmd.exe. It ignores dots and spaces at the end of a name.
func Is(path string) bool {
	path = strings.ToLower(strings.TrimRight(path, ". "))
	return strings.HasSuffix(path, ".cmd") || strings.HasSuffix(path, ".bat")
}

// CommandLine returns the line with which cmd.exe runs script with args, or says why there is none.
func CommandLine(script string, args []string) (string, error) {
	if strings.ContainsAny(script, `%"`) {
		return "", fmt.Errorf("cmd.exe would interpret the path of the batch file %q. Move the file to a folder without %% in its name", script)
	}
	words := []string{`"` + script + `"`}
	for i, arg := range args {
		word, err := quote(arg)
		if err != nil {
			return "", fmt.Errorf("%s is a batch file, and args[%d] %w", script, i, err)
		}
		words = append(words, word)
	}
	// No AutoRun commands, no !variables!, and exactly the outer quotes removed.
	line := `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`
	if size := len(utf16.Encode([]rune(line))); size > longest {
		return "", fmt.Errorf("they are too long for a batch file (%d characters, and cmd.exe takes %d). Send long text in stdin or in a file", size, longest)
	}
	return line, nil
}

func quote(arg string) (string, error) {
	if i := strings.IndexFunc(arg, actsInQuotes); i >= 0 {
		return "", fmt.Errorf("holds %q, which cmd.exe would interpret. Run the program that the script starts (such as node), or send the text in stdin or in a file", []rune(arg[i:])[0])
	}
	if arg != "" && !strings.ContainsFunc(arg, needsQuotes) {
		return arg, nil
	}
	// Before a quote, a program wants the backslash doubled and the script itself does not.
	if strings.HasSuffix(arg, `\`) {
		return "", fmt.Errorf("ends in %q, which would swallow the closing quote. Leave it out", `\`)
	}
	return `"` + arg + `"`, nil
}

// actsInQuotes includes !, since a script may turn delayed expansion on again.
func actsInQuotes(r rune) bool {
	return r == '"' || r == '%' || r == '!' || r != '\t' && unicode.IsControl(r)
}

func needsQuotes(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`+-./:@\_`, r)
}

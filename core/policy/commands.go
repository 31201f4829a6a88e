package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kballard/go-shellquote"
)

// CommandMode says what happens to a command that is not on the agent's list.
type CommandMode string

// The command modes.
const (
	// AnyCommand runs it.
	AnyCommand CommandMode = "any"
	// AskOwner holds it until the owner answers.
	AskOwner CommandMode = "ask"
	// ListedOnly refuses it.
	ListedOnly CommandMode = "listed"
)

// Launch is a program that a call is about to start.
type Launch struct {
	Command string `json:"command"`
	// Program is the file that Command was resolved to.
	Program string            `json:"program"`
	Args    []string          `json:"args"`
	Cwd     string            `json:"cwd"`
	BinDir  string            `json:"binDir,omitzero"`
	Stdin   string            `json:"stdin,omitzero"`
	Env     map[string]string `json:"env,omitzero"`
	// Job says that it will outlast the call, and can be sent more input.
	Job bool `json:"job"`
}

// Entry returns the list entry that allows exactly this command from now on.
// There is none where input, variables or a folder of tools decide what the command does.
func (l *Launch) Entry() (Entry, bool) {
	return Entry{Command: l.Command, Args: l.Args}, l.Stdin == "" && len(l.Env) == 0 && l.BinDir == ""
}

// Lists tells whether the launch matches an entry of the agent's command list.
func (a Agent) Lists(l *Launch) bool {
	return len(l.Env) == 0 && l.BinDir == "" && slices.ContainsFunc(a.CommandList, func(e Entry) bool {
		args := l.Args
		if e.More && len(args) > len(e.Args) {
			args = args[:len(e.Args)]
		}
		return e.Command == l.Command && slices.Equal(e.Args, args)
	})
}

func (a Agent) normalCommands() (Agent, error) {
	a.Commands = CommandMode(Name(string(a.Commands)))
	if len(a.CommandList) > 0 {
		a.Commands = cmp.Or(a.Commands, ListedOnly)
	}
	a.Commands = cmp.Or(a.Commands, AnyCommand)
	if !slices.Contains([]CommandMode{AnyCommand, AskOwner, ListedOnly}, a.Commands) {
		return a, invalidf("commands cannot be %.100q. Choose any, ask or listed.", a.Commands)
	}
	listed := make([]Entry, 0, len(a.CommandList))
	for _, e := range a.CommandList {
		if !slices.ContainsFunc(listed, e.equal) {
			listed = append(listed, e)
		}
	}
	a.CommandList = listed
	return a, nil
}

// Entry is one line of a command list. As text it is quoted as in a POSIX shell, on every system.
type Entry struct {
	Command string
	Args    []string
	// More admits any further arguments. It is written as a last word of "...", with no quotes.
	More bool
}

const more = "..."

func (e Entry) equal(other Entry) bool {
	return e.Command == other.Command && e.More == other.More && slices.Equal(e.Args, other.Args)
}

// ParseEntry reads an entry such as "git log ...".
func ParseEntry(line string) (Entry, error) {
	words, err := shellquote.Split(strings.TrimRight(line, "\r\n"))
	if err != nil {
		return Entry{}, invalidf("the command %q has a quote or a backslash that is not closed. Put an argument that holds one in single quotes.", line)
	}
	var e Entry
	if before, ok := strings.CutSuffix(strings.TrimSpace(line), more); ok && len(words) > 1 && words[len(words)-1] == more {
		e.More = strings.TrimRightFunc(before, unicode.IsSpace) != before
	}
	if e.More {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || CheckCommand(words[0]) != nil {
		return Entry{}, invalidf("the command %q does not start with a program's bare name. Write it like: git log ...", line)
	}
	e.Command, e.Args = words[0], words[1:]
	return e, nil
}

func (e Entry) String() string {
	words := make([]string, 0, len(e.Args)+2)
	for _, word := range append([]string{e.Command}, e.Args...) {
		if word == "" || word == more || strings.ContainsFunc(word, needsQuotes) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	if e.More {
		words = append(words, more)
	}
	return strings.Join(words, " ")
}

// Masked returns the entry as text, with mask applied to each argument first: once quoted, a secret may not be found.
func (e Entry) Masked(mask func(string) string) string {
	e.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		e.Args[i] = mask(arg)
	}
	return e.String()
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=+,@%", r)
}

// MarshalText writes the entry as the owner would type it.
func (e Entry) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (e *Entry) UnmarshalText(text []byte) (err error) {
	*e, err = ParseEntry(string(text))
	return err
}

// runsOthers names programs whose arguments, input or project files make them run other programs.
// It only warns, so it need not be complete.
const runsOthers = `(?i)^(a?sh|bash|dash|zsh|ksh|t?csh|fish|nu|cmd|powershell|pwsh|wsl|busybox|` +
	`python|py|pypy|perl|ruby|php|lua|node|deno|bun|java|dotnet|osascript|tclsh|rscript|[gm]?awk|sed|` +
	`env|xargs|find|fd|rg|sudo|doas|su|ssh|nohup|nice|time|timeout|watch|tmux|screen|tar|rsync|vim?|nvim|emacs|less|man|` +
	`git|gh|make|just|cmake|ninja|go|cargo|npm|npx|pnpm|yarn|pip|uvx?|poetry|pytest|mvn|gradle|docker|podman|gcc|g\+\+|clang|sqlite)` +
	`[\d.]*(\.exe|\.cmd)?$`

// Caution warns of an entry that allows more than it seems to. It is empty for any other.
func (e Entry) Caution() string {
	if matched, _ := regexp.MatchString(runsOthers, e.Command); !matched || (!e.More && len(e.Args) > 0 && e.Command == "git") {
		return ""
	}
	return "This program can run other programs, so listing it may allow far more than it seems to."
}

// CheckCommand refuses anything but a program's bare name.
func CheckCommand(command string) error {
	const example = `{"command":"git","args":["status"]}`
	switch {
	case strings.Trim(command, ". ") == "":
		return invalidf("command names no program. Pass a program's name, and its arguments in args: %s", example)
	case strings.ContainsAny(command, "|&;<>()$`*?\"'{}%!^=\n") || strings.HasPrefix(command, "~"):
		return invalidf("command %.200q holds shell syntax, and there is no shell: no pipes, redirects, variables or globs. "+
			"Make one call for each program, with its arguments in args: %s", command, example)
	case strings.ContainsFunc(command, unicode.IsSpace):
		return invalidf("command %.200q holds a space. Pass the program alone, and the rest in args: %s", command, example)
	case strings.ContainsAny(command, `/\:`):
		return invalidf(`command %.200q is a path. Pass the bare name, and for a project's own tool its folder in binDir: {"command":"gradlew","binDir":"."}`, command)
	case strings.HasPrefix(command, "-") || len(command) > 255 || strings.ContainsFunc(command, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return invalidf("command %.200q is not a program's name. Pass the name alone, and options in args: %s", command, example)
	}
	return nil
}

package connect

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"deskhand/core/home"
	"deskhand/core/policy"
)

// A syntax edits the text of one kind of file, and keeps every byte that an edit does not concern.
type syntax interface {
	// parse names the line of whatever the client could not read.
	parse(text string) (map[string]any, error)
	// set makes the tables that are missing on the way to path.
	set(text string, path []string, value any) (string, error)
	remove(text string, path []string) (string, error)
}

// config is a client's file in memory. The paths that its methods take start at Deskhand's entry.
type config struct {
	client Client
	text   string
	values map[string]any
}

func (c Client) parse(text string) (*config, error) {
	values, err := c.syntax.parse(text)
	if _, isTable := values[c.key].(map[string]any); err == nil && !isTable && values[c.key] != nil {
		err = fmt.Errorf("line %d: %q does not hold servers by name", lineAt(text, strings.Index(text, c.key)), c.key)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w. Nothing was changed. Correct the file, and try again", c.File, err)
	}
	return &config{client: c, text: text, values: values}, nil
}

func (f *config) fromRoot(path []string) []string {
	return append([]string{f.client.key, serverName}, path...)
}

func (f *config) get(path ...string) any {
	var value any = f.values
	for _, name := range f.fromRoot(path) {
		table, _ := value.(map[string]any)
		value = table[name]
	}
	return value
}

func (f *config) agent() string {
	args, _ := f.get("args").([]any)
	for i, arg := range args {
		word, _ := arg.(string)
		if word == agentFlag && i+1 < len(args) {
			word = fmt.Sprint(agentFlag, "=", args[i+1])
		}
		if name, ok := strings.CutPrefix(word, agentFlag+"="); ok {
			return policy.Name(name)
		}
	}
	return ""
}

// put keeps what the owner added to an entry that starts a program, such as a timeout or a list of trusted tools.
// An entry of another kind, with a URL and a token, is replaced whole.
func (f *config) put(e entry) error {
	if f.get("command") == nil {
		return f.set(e)
	}
	err := errors.Join(f.set(e.Command, "command"), f.set(e.Args, "args"))
	if _, hasEnv := f.get("env").(map[string]any); e.Env == nil {
		return errors.Join(err, f.remove("env", home.Variable))
	} else if !hasEnv {
		return errors.Join(err, f.set(e.Env, "env"))
	}
	return errors.Join(err, f.set(e.Env[home.Variable], "env", home.Variable))
}

func (f *config) set(value any, path ...string) error {
	if alike(f.get(path...), value) {
		return nil
	}
	text, err := f.client.syntax.set(f.text, f.fromRoot(path), value)
	return f.adopt(text, err, value, path)
}

func (f *config) remove(path ...string) error {
	if f.get(path...) == nil {
		return nil
	}
	text, err := f.client.syntax.remove(f.text, f.fromRoot(path))
	return f.adopt(text, err, nil, path)
}

// adopt takes an edited text once it reads back with the wanted value in its place.
func (f *config) adopt(text string, err error, want any, path []string) error {
	edited := config{client: f.client, text: text}
	if err == nil {
		edited.values, err = f.client.syntax.parse(text)
	}
	if err != nil || !alike(edited.get(path...), want) {
		return fmt.Errorf("%s sets %s in a way that Deskhand cannot edit safely. Nothing was changed. Remove that entry by hand, and try again",
			f.client.File, strings.Join(f.fromRoot(nil), "."))
	}
	*f = edited
	return nil
}

// alike compares a value that was read with one to be written, whose Go types differ.
func alike(read, value any) bool {
	data, err := json.Marshal(value)
	var plain any
	return err == nil && json.Unmarshal(data, &plain) == nil && reflect.DeepEqual(read, plain)
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:max(offset, 0)], "\n") }

// newline returns the line end that text uses.
func newline(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func startsWith(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

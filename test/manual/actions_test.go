package manual

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"

	"deskhand/core/action"
	"deskhand/core/builtin"
	"deskhand/test/rig"
)

var update = flag.Bool("update", false, "write docs/actions.md")

const generated = "<!-- `make docs` writes what follows from the registry. -->\n"

func TestTheActionsPageIsCurrent(t *testing.T) {
	const name = "docs/actions.md"
	page := read(t, name)
	prose, _, _ := strings.Cut(page, generated)
	want := prose + generated
	for _, a := range builtin.Registry(builtin.Services{}) {
		want += describe(a)
	}
	if *update {
		if err := os.WriteFile(filepath.Join(rig.Root(), name), []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := gocmp.Diff(page, want); diff != "" {
		t.Errorf("%s is out of date. Run `make docs`.\n%s", name, diff)
	}
}

// read returns a page of the checkout.
func read(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(rig.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// plain keeps a description from being read as Markdown.
var plain = strings.NewReplacer("*", `\*`, "|", `\|`, "<", `\<`, `\`, `\\`).Replace

func describe(a *action.Action) string {
	text := fmt.Sprintf("\n### %s\n\n%s\n\nNeeds %s. Deadline: %s. Arguments: up to %s.\n",
		a.Name, plain(a.Description), cmp.Or(code(string(a.Needs)), "nothing"), deadline(a), size(a.MaxArgumentsBytes))
	if in := a.InputSchema(); len(in.Properties) > 0 {
		text += "\n| Argument | Type | |\n|---|---|---|\n"
		for _, name := range in.PropertyOrder {
			text += fmt.Sprintf("| %s | %s | %s |\n", code(field(in, name)), kind(in.Properties[name]), plain(in.Properties[name].Description))
		}
	}
	return text + "\nResult: " + code(shape(a.OutputSchema())) + "\n"
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

// deadline finds out which setting an action follows, by giving each a length that no fixed deadline has.
func deadline(a *action.Action) string {
	const run, job = 1000 * time.Hour, 2000 * time.Hour
	switch length := a.Deadline(action.Limits{Run: run, Job: job}); {
	case length >= job:
		return "`job-deadline`"
	case length >= run:
		return "`run-deadline`"
	default:
		return fmt.Sprint(length.Seconds(), " s")
	}
}

func size(bytes int) string {
	if bytes >= 1<<20 {
		return fmt.Sprint(bytes>>20, " MiB")
	}
	return fmt.Sprint(bytes>>10, " KiB")
}

func field(object *jsonschema.Schema, name string) string {
	if slices.Contains(object.Required, name) {
		return name
	}
	return name + "?"
}

func kind(s *jsonschema.Schema) string {
	switch {
	case s.Enum != nil:
		var values []string
		for _, value := range s.Enum {
			values = append(values, code(fmt.Sprint(value)))
		}
		return strings.Join(values, ", ")
	case s.Items != nil:
		return "array of " + kind(s.Items) + "s"
	case s.AdditionalProperties != nil:
		return "object of " + kind(s.AdditionalProperties) + "s"
	}
	return s.Type
}

// shape names the fields of an object, or of an array's objects. Anything else has none.
func shape(s *jsonschema.Schema) string {
	if s.Items != nil {
		return "[" + shape(s.Items) + "]"
	}
	if s.Properties == nil {
		return ""
	}
	var fields []string
	for _, name := range s.PropertyOrder {
		fields = append(fields, strings.TrimSuffix(field(s, name)+": "+shape(s.Properties[name]), ": "))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

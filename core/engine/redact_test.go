package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/api"
	"deskhand/core/secrets"
)

const secret = "hunter22"

func redacted(arguments string) string {
	recordable := func(name string) bool { return name == "args" || name == "url" }
	return string(redact(jsontext.Value(arguments), recordable, secrets.Masker([]string{secret})))
}

var redactions = map[string]string{
	``:                                     `{}`,
	`null`:                                 `{}`,
	`"text"`:                               `{"bytes":4}`,
	`["text"]`:                             `{"bytes":8}`,
	`{"args":["a",1,true,null,["b"]]}`:     `{"args":["a",1,true,null,{"bytes":5}]}`,
	`{"stdin":"é","env":{"A":"1"},"x":[]}`: `{"stdin":{"bytes":2},"env":{"A":{"bytes":1}},"x":{"bytes":2}}`,
	`{"url":"https://me:pw@host/"}`:        `{"url":"https://me:***@host/"}`,
	`{"args":["-p\u0068unter22"]}`:         `{"args":["-p***"]}`,
	`{"env":{"A=hunter22":""}}`:            `{"env":{"A=***":{"bytes":0}}}`,
	`{"url":"a","url":"b"}`:                `{"url":"a","…":"… 1 more"}`,
	"{\"url\":\"\xff\"}":                   "{\"url\":\"\ufffd\"}",
}

func TestRedact(t *testing.T) {
	for arguments, want := range redactions {
		if got := redacted(arguments); got != want {
			t.Errorf("%s became %s, want %s", arguments, got, want)
		}
	}
}

func TestRedactBoundsWhatIsKept(t *testing.T) {
	var names strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&names, `"%d":0,`, i)
	}
	for _, arguments := range []string{
		`{"url":"` + strings.Repeat("é", 1<<19) + `"}`,
		`{"args":[` + strings.Repeat(`"a",`, 100_000) + `""]}`,
		`{"url":` + strings.Repeat("1", 1<<20) + `}`,
		`{"` + strings.Repeat("n", 1<<20) + `":1}`,
		`{` + names.String() + `"":0}`,
		`{"args":` + strings.Repeat("[", 9000) + strings.Repeat("]", 9000) + `}`,
	} {
		if got := redacted(arguments); len(got) > recordedBytes+100 || !jsontext.Value(got).IsValid() {
			t.Errorf("%.30s became %d bytes: %.100s", arguments, len(got), got)
		}
	}
}

// Whatever passes the guard is kept as a strictly valid object, with no secret in its text.
func FuzzRedact(f *testing.F) {
	for arguments := range redactions {
		f.Add(arguments)
	}
	f.Fuzz(func(t *testing.T, arguments string) {
		if !jsontext.Value(arguments).IsValid(api.Lenient()) {
			return
		}
		got := redacted(arguments)
		var object map[string]jsontext.Value
		if err := json.Unmarshal([]byte(got), &object); err != nil || object == nil || strings.Contains(got, secret) {
			t.Fatalf("%s: %v", got, err)
		}
	})
}

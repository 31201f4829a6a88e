package notify

import (
	"encoding/xml"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskhand/platform/self"
)

// A title that looks like an option, and a body that looks like markup and code.
const awkwardTitle, awkwardBody = "-u", `<b>x</b> & ]]> $(id) "q"`

func TestMain(m *testing.M) {
	self.Dispatch(Mode())
	m.Run()
}

func checkToast(t rapid.TB, title, body string) {
	// XML has no way to write these two, which are no characters.
	nonCharacters := strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd")
	title, body = printable(title), printable(body)
	document, err := toastXML(title, body)
	var read toast
	if err := errors.Join(err, xml.Unmarshal([]byte(document), &read)); err != nil {
		t.Fatal(err)
	}
	want := []string{nonCharacters.Replace(literal(title)), nonCharacters.Replace(literal(body))}
	if !slices.Equal(read.Binding.Lines, want) || strings.Count(document, "<") != 10 {
		t.Fatalf("%q and %q became %s", title, body, document)
	}
}

func TestTextNeverBecomesMarkupInAToast(t *testing.T) {
	checkToast(t, awkwardTitle, awkwardBody)
	checkToast(t, "</text><action/>", "a\x00\r\n\xff")
	rapid.Check(t, func(t *rapid.T) { checkToast(t, rapid.String().Draw(t, "title"), rapid.String().Draw(t, "body")) })
}

func TestTextNeverNamesAResourceInAToast(t *testing.T) {
	for text, want := range map[string]string{"MS-Resource:Name": "\u2060MS-Resource:Name", "{key}": "\u2060{key}", "a {b}": "a {b}"} {
		if got := literal(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

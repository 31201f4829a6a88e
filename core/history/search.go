package history

import (
	"database/sql/driver"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"modernc.org/sqlite"
)

// registerHolds gives SQL the function holds(text, pattern). LIKE is slower, folds only ASCII letters, and stops at a NUL.
var registerHolds = sync.OnceValue(func() error {
	return sqlite.RegisterFunction("holds", &sqlite.FunctionImpl{
		NArgs: 2, Deterministic: true, VolatileArgs: true,
		Scalar: func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			text, _ := args[0].(string)
			pattern, _ := args[1].(string)
			return holds(text, pattern), nil
		},
	})
})

// pattern has a line for each word of a search: the word, a tab, and the word as it stands inside JSON.
func pattern(search string) string {
	var lines []string
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		quoted, _ := jsontext.AppendQuote(nil, word) // ToLower has replaced what is not UTF-8.
		lines = append(lines, word+"\t"+string(quoted[1:len(quoted)-1]))
	}
	return strings.Join(lines, "\n")
}

// holds tells whether each word of the pattern stands in the text, in any letter case.
func holds(text, pattern string) bool {
	text = strings.ToLower(text)
	for line := range strings.SplitSeq(pattern, "\n") {
		word, quoted, _ := strings.Cut(line, "\t")
		if !strings.Contains(text, word) && (quoted == word || !strings.Contains(text, quoted)) {
			return false
		}
	}
	return true
}

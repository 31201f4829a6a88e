package connect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlSyntax edits TOML by the positions that the parser reports, since no library keeps a file's comments and order.
type tomlSyntax struct{}

func (tomlSyntax) parse(text string) (map[string]any, error) {
	var values map[string]any
	err := toml.Unmarshal([]byte(text), &values)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		err = fmt.Errorf("line %d: %s", line, strings.TrimPrefix(fault.Error(), "toml: "))
	}
	return values, err
}

// A statement is a table's header, or a key with its value.
type statement struct {
	// path is the full key, from the root.
	path []string
	// It spans text[start:end], and its value starts at value. A header has none, and spans its whole line.
	start, value, end int
	// nested statements stand inside an inline table.
	nested bool
}

func (s statement) isHeader() bool { return s.value == 0 }

func statements(text string) ([]statement, error) {
	var (
		all    []statement
		table  []string
		parser unstable.Parser
	)
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			all = appendPair(all, text, node, table, false)
			continue
		}
		var keyEnd int
		table, keyEnd = keyOf(node)
		all = append(all, statement{path: table, start: lineStart(text, keyEnd), end: lineEnd(text, keyEnd)})
	}
	return all, parser.Error()
}

func appendPair(all []statement, text string, pair *unstable.Node, table []string, nested bool) []statement {
	key, keyEnd := keyOf(pair)
	s := statement{path: slices.Concat(table, key), start: int(pair.Raw.Offset), end: int(pair.Raw.Offset + pair.Raw.Length), nested: nested}
	s.value = len(text) - len(strings.TrimLeft(text[keyEnd:], " \t="))
	all = append(all, s)
	if pair.Value().Kind == unstable.InlineTable {
		for children := pair.Value().Children(); children.Next(); {
			all = appendPair(all, text, children.Node(), s.path, true)
		}
	}
	return all
}

func keyOf(node *unstable.Node) (key []string, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		key, end = append(key, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return key, end
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the start of the next line.
func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(text)
}

// inline returns a value as it stands after an equals sign.
func inline(value any) (string, error) {
	var b strings.Builder
	err := toml.NewEncoder(&b).SetTablesInline(true).Encode(map[string]any{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(b.String(), "v = ")), err
}

func (t tomlSyntax) set(text string, path []string, value any) (string, error) {
	rendered, err := inline(value)
	if err != nil {
		return "", err
	}
	all, err := statements(text)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(all, func(s statement) bool { return slices.Equal(s.path, path) && !s.isHeader() }); i >= 0 {
		return text[:all[i].value] + rendered + text[all[i].end:], nil
	}
	if slices.ContainsFunc(all, func(s statement) bool { return startsWith(s.path, path) }) {
		if text, err = t.remove(text, path); err != nil {
			return "", err
		}
		return t.set(text, path, value)
	}

	var parent statement // The root, unless a table nearer to path is written out.
	for _, s := range all {
		if startsWith(path, s.path) && len(s.path) > len(parent.path) {
			parent = s
		}
	}
	pair := strings.Join(path[len(parent.path):], ".") + " = " + rendered
	if !parent.isHeader() {
		if slices.ContainsFunc(all, func(s statement) bool { return s.start > parent.value && s.end < parent.end }) {
			pair += ","
		}
		return text[:parent.value+1] + " " + pair + text[parent.value+1:], nil
	}
	if e, whole := value.(entry); whole {
		body, err := toml.Marshal(e)
		table := "[" + strings.Join(path, ".") + "]\n" + string(body)
		if text != "" {
			table = "\n" + table
		}
		return insertLines(text, len(text), table), err
	}
	return insertLines(text, parent.end, pair+"\n"), nil
}

func insertLines(text string, at int, lines string) string {
	if at > 0 && text[at-1] != '\n' {
		lines = "\n" + lines
	}
	return text[:at] + strings.ReplaceAll(lines, "\n", newline(text)) + text[at:]
}

func (tomlSyntax) remove(text string, path []string) (string, error) {
	all, err := statements(text)
	var doomed []statement
	for _, s := range all {
		if insideLast := len(doomed) > 0 && s.start < doomed[len(doomed)-1].end; startsWith(s.path, path) && !insideLast {
			doomed = append(doomed, s)
		}
	}
	for _, s := range slices.Backward(doomed) {
		text = without(text, s)
	}
	return text, err
}

// without takes a statement out with its comma or its lines, and a header with the empty line above it.
func without(text string, s statement) string {
	before, after := text[:s.start], text[s.end:]
	switch {
	case s.isHeader():
		if eol := newline(text); strings.HasSuffix(before, eol+eol) {
			before = strings.TrimSuffix(before, eol)
		}
	case !s.nested:
		before, after = text[:lineStart(text, s.start)], text[lineEnd(text, s.end):]
	default:
		var followed bool
		before = strings.TrimRight(before, " \t")
		if after, followed = strings.CutPrefix(strings.TrimLeft(after, " \t"), ","); !followed {
			before, after = strings.TrimSuffix(before, ","), text[s.end:]
		}
	}
	return before + after
}

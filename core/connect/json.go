package connect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// jsonSyntax is JSON, with whichever extensions the client reads.
type jsonSyntax struct{ comments, trailingCommas bool }

// parseTree takes a file with nothing in it but space and comments for an empty object.
func parseTree(text string) (hujson.Value, error) {
	tree, err := hujson.Parse([]byte(text))
	if err == nil {
		return tree, nil
	}
	// The parser wants a line end after a last comment.
	for _, missing := range []string{"\n", "{}\n", "\n{}\n"} {
		if tree, err := hujson.Parse([]byte(text + strings.ReplaceAll(missing, "\n", newline(text)))); err == nil && (missing == "\n" || tree.StartOffset >= len(text)) {
			return tree, nil
		}
	}
	return tree, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
}

func (s jsonSyntax) parse(text string) (map[string]any, error) {
	// A client ends a comment there, and our parser would not.
	if at := strings.IndexByte(strings.ReplaceAll(text, "\r\n", " \n"), '\r'); at >= 0 {
		return nil, fmt.Errorf("line %d: it ends in a bare CR, not in LF or CRLF", lineAt(text, at))
	}
	tree, err := parseTree(text)
	if err != nil {
		return nil, err
	}
	if tree.Value.Kind() != '{' {
		return nil, fmt.Errorf("line %d: the settings must be an object in braces", lineAt(text, tree.StartOffset))
	}
	for node := range tree.All() {
		if last := lastIn(node); !s.trailingCommas && last != nil && last.AfterExtra != nil {
			return nil, fmt.Errorf("line %d: this client allows no comma after the last item", lineAt(text, last.EndOffset))
		}
	}
	if !s.comments && !tree.IsStandard() {
		tree.Standardize() // It blanks the comments, and moves nothing.
		blanked, at := tree.Pack(), 0
		for at < len(text) && text[at] == blanked[at] {
			at++
		}
		return nil, fmt.Errorf("line %d: this client allows no comments", lineAt(text, at))
	}
	return plain(tree).(map[string]any), nil
}

func lastIn(node *hujson.Value) *hujson.Value {
	if object, ok := node.Value.(*hujson.Object); ok && len(object.Members) > 0 {
		return &object.Members[len(object.Members)-1].Value
	}
	if array, ok := node.Value.(*hujson.Array); ok && len(array.Elements) > 0 {
		return &array.Elements[len(array.Elements)-1]
	}
	return nil
}

// plain returns objects, arrays and strings as Go's own, and null as nil. Of two members with one name the last counts, as in the clients.
func plain(node hujson.Value) any {
	switch value := node.Value.(type) {
	case *hujson.Object:
		table := make(map[string]any, len(value.Members))
		for _, m := range value.Members {
			table[nameOf(m)] = plain(m.Value)
		}
		return table
	case *hujson.Array:
		list := make([]any, len(value.Elements))
		for i, element := range value.Elements {
			list[i] = plain(element)
		}
		return list
	case hujson.Literal:
		if value.Kind() == '"' {
			return value.String()
		} else if value.Kind() != 'n' {
			return value
		}
	}
	return nil
}

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

func lastNamed(object *hujson.Object, name string) int {
	for i, m := range slices.Backward(object.Members) {
		if nameOf(m) == name {
			return i
		}
	}
	return -1
}

// descend follows path as far as objects lead, and returns the last of them and what is left of the path.
func descend(tree hujson.Value, path []string) (*hujson.Object, []string) {
	object := tree.Value.(*hujson.Object)
	if i := lastNamed(object, path[0]); i >= 0 && len(path) > 1 && object.Members[i].Value.Value.Kind() == '{' {
		return descend(object.Members[i].Value, path[1:])
	}
	return object, path
}

// indentOf returns the indentation of an object's last member that starts a line.
func indentOf(object *hujson.Object) (indent string, found bool) {
	for _, m := range slices.Backward(object.Members) {
		if at := bytes.LastIndexByte(m.Name.BeforeExtra, '\n'); at >= 0 {
			line := m.Name.BeforeExtra[at+1:]
			return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))]), true
		}
	}
	return "", false
}

func (jsonSyntax) set(text string, path []string, value any) (string, error) {
	tree, err := parseTree(text)
	if err != nil {
		return "", err
	}
	object, rest := descend(tree, path)
	for _, name := range slices.Backward(rest[1:]) {
		value = map[string]any{name: value}
	}
	step, _ := indentOf(tree.Value.(*hujson.Object))
	step = cmp.Or(step, "  ")
	outer := strings.Repeat(step, len(path)-len(rest))
	indent, found := indentOf(object)
	if !found {
		indent = outer + step
	}
	eol := newline(text)
	data, err := json.Marshal(value, jsontext.WithIndent(step), jsontext.WithIndentPrefix(indent))
	if err != nil {
		return "", err
	}
	// Packing copies a literal's bytes as they are.
	rendered := hujson.Literal(bytes.ReplaceAll(data, []byte("\n"), []byte(eol)))
	if i := lastNamed(object, rest[0]); i >= 0 {
		object.Members[i].Value.Value = rendered
		return tree.String(), nil
	}

	// Comments before the closing brace stay with what they follow, so the new member comes after them.
	comments, closing := splitAtLastLine(object.AfterExtra)
	if len(object.Members) == 0 && !bytes.Contains(closing, []byte("\n")) {
		closing = []byte(eol + outer)
	}
	added := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: slices.Concat(comments, []byte(eol+indent)), Value: hujson.String(rest[0])},
		Value: hujson.Value{BeforeExtra: []byte(" "), Value: rendered},
	}
	if n := len(object.Members); n > 0 && object.Members[n-1].Value.AfterExtra != nil {
		added.Value.AfterExtra = hujson.Extra{} // The file has trailing commas.
	}
	object.Members, object.AfterExtra = append(object.Members, added), closing
	return tree.String(), nil
}

// splitAtLastLine cuts space and comments before the line end, and the indentation, that they finish with.
func splitAtLastLine(extra []byte) (before, last []byte) {
	before = bytes.TrimRight(extra, " \t")
	if line, ok := bytes.CutSuffix(before, []byte("\n")); ok {
		before = bytes.TrimSuffix(line, []byte("\r"))
	}
	return before, extra[len(before):]
}

func (jsonSyntax) remove(text string, path []string) (string, error) {
	tree, err := parseTree(text)
	if err != nil {
		return "", err
	}
	object, rest := descend(tree, path)
	for i := lastNamed(object, rest[0]); i >= 0 && len(rest) == 1; i = lastNamed(object, rest[0]) {
		removeMember(object, i, newline(text))
	}
	return tree.String(), nil
}

// removeMember keeps the comments around the member, which may be about its neighbours.
func removeMember(object *hujson.Object, i int, eol string) {
	gone := object.Members[i]
	object.Members = slices.Delete(object.Members, i, i+1)
	next := &object.AfterExtra
	if i < len(object.Members) {
		next = &object.Members[i].Name.BeforeExtra
	} else if i > 0 {
		// The last member has a comma after it just when its AfterExtra is not nil.
		previous := &object.Members[i-1].Value
		if gone.Value.AfterExtra == nil {
			gone.Name.BeforeExtra, previous.AfterExtra = slices.Concat(previous.AfterExtra, gone.Name.BeforeExtra), nil
		} else if previous.AfterExtra == nil {
			previous.AfterExtra = hujson.Extra{}
		}
	}
	comments, lineEnd := splitAtLastLine(gone.Name.BeforeExtra)
	following := slices.Concat(gone.Value.AfterExtra, *next)
	if bytes.Contains(comments, []byte("//")) && !bytes.HasPrefix(following, []byte(eol)) {
		comments = slices.Concat(comments, lineEnd)
	}
	*next = slices.Concat(comments, following)
	if len(object.Members) == 0 && len(bytes.TrimSpace(*next)) == 0 {
		*next = nil
	}
}

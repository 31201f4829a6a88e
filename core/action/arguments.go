package action

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// parameter is one field of an action's input type.
type parameter struct {
	name     string
	index    []int
	kind     reflect.Kind
	required bool
	sizeOnly bool
	enum     []string
	least    *int64
}

func parametersOf(input reflect.Type) []parameter {
	var parameters []parameter
	for _, field := range reflect.VisibleFields(input) {
		if field.Anonymous {
			continue
		}
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		p := parameter{name: name, index: field.Index, kind: field.Type.Kind(), required: options == "", sizeOnly: field.Tag.Get("history") == "size"}
		if p.kind == reflect.Pointer {
			p.kind = field.Type.Elem().Kind()
		}
		if enum, ok := field.Tag.Lookup("enum"); ok {
			p.enum = strings.Split(enum, ",")
		}
		if least, err := strconv.ParseInt(field.Tag.Get("min"), 10, 64); err == nil {
			p.least = &least
		}
		parameters = append(parameters, p)
	}
	return parameters
}

func (a *Action) parameter(name string) *parameter {
	if i := slices.IndexFunc(a.parameters, func(p parameter) bool { return p.name == name }); i >= 0 {
		return &a.parameters[i]
	}
	return nil
}

// Recordable tells whether the history may keep the value of the named argument.
// It may not keep an unknown one, which could be input text under a mistaken name.
func (a *Action) Recordable(name string) bool {
	p := a.parameter(name)
	return p != nil && !p.sizeOnly
}

func (a *Action) decodeInto(in any, arguments []byte) error {
	if len(arguments) > a.MaxArgumentsBytes {
		return Errorf(InvalidArguments, "the arguments take %d bytes, and %s accepts %d. Send less in one call.", len(arguments), a.Name, a.MaxArgumentsBytes)
	}
	given, err := a.readFields(reflect.ValueOf(in).Elem(), arguments)
	if err != nil {
		return err
	}
	for _, p := range a.parameters {
		if p.required && !slices.Contains(given, p.name) {
			return Errorf(InvalidArguments, "%s is missing. Pass it as %s.", p.name, p.form())
		}
	}
	return nil
}

// decoders are used again, since each makes a 4 KiB table for its first string.
var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// readFields returns the names that had a value. It makes one pass and stops at the first fault,
// so that a large value is read once, and a million names take no memory.
func (a *Action) readFields(fields reflect.Value, arguments []byte) (given []string, _ error) {
	in := decoders.Get().(*jsontext.Decoder)
	in.Reset(bytes.NewBuffer(arguments))
	defer func() {
		in.Reset(new(bytes.Buffer))
		decoders.Put(in)
	}()
	if len(arguments) == 0 || in.PeekKind() == 'n' {
		return nil, nil
	}
	if open, _ := in.ReadToken(); open.Kind() != '{' {
		return nil, Errorf(InvalidArguments, "arguments must be a JSON object. %s", a.usage())
	}
	for in.PeekKind() != '}' {
		name, err := in.ReadToken()
		if err != nil {
			return nil, unreadable(err)
		}
		p := a.parameter(name.String())
		if p == nil {
			return nil, Errorf(InvalidArguments, "unknown argument %.100q. %s", name.String(), a.usage())
		}
		if in.PeekKind() == 'n' {
			if err := in.SkipValue(); err != nil {
				return nil, unreadable(err)
			}
			continue
		}
		if err := p.decode(fields.FieldByIndex(p.index), in); err != nil {
			return nil, err
		}
		given = append(given, p.name)
	}
	return given, nil
}

func unreadable(err error) error {
	return Errorf(InvalidArguments, "the arguments cannot be read: %.300v. Send one JSON object of valid text, with each name once.", err)
}

// strictText refuses null inside a list or an object, which would otherwise pass as empty text.
var strictText = json.WithUnmarshalers(json.UnmarshalFromFunc(func(d *jsontext.Decoder, _ *string) error {
	if d.PeekKind() == 'n' {
		return errors.New("null is not text")
	}
	return errors.ErrUnsupported
}))

// readValue reads the next value. JSON Schema counts 500.0 and 5e2 as whole numbers, so those are taken too.
func readValue(in *jsontext.Decoder, into any) error {
	if kind := in.PeekKind(); kind == '"' {
		return json.UnmarshalDecode(in, into)
	} else if kind != '0' {
		return json.UnmarshalDecode(in, into, strictText)
	}
	number, err := in.ReadValue()
	if err != nil {
		return err
	}
	if bytes.ContainsAny(number, ".eE") {
		number = number.Clone()
		_ = number.Canonicalize() // It was read as valid.
	}
	return json.Unmarshal(number, into)
}

func (p *parameter) decode(field reflect.Value, in *jsontext.Decoder) error {
	if err := readValue(in, field.Addr().Interface()); errors.As(err, new(*jsontext.SyntacticError)) {
		return unreadable(err)
	} else if err != nil {
		return Errorf(InvalidArguments, "%s has the wrong form. Pass it as %s.", p.name, p.form())
	}
	field = reflect.Indirect(field)
	if p.enum != nil && !slices.Contains(p.enum, field.String()) {
		return Errorf(InvalidArguments, "%s cannot be %.100q. Use one of: %s.", p.name, field.String(), strings.Join(p.enum, ", "))
	}
	if p.least != nil && field.Int() < *p.least {
		return Errorf(InvalidArguments, "%s is %d. Pass %d or more.", p.name, field.Int(), *p.least)
	}
	return nil
}

// form describes the right way to pass the parameter, with an example.
func (p *parameter) form() string {
	kind, example := "a whole number, with no quotes", "500"
	switch p.kind {
	case reflect.String:
		kind, example = "a string", `"text"`
	case reflect.Bool:
		kind, example = "true or false, with no quotes", "true"
	case reflect.Slice:
		kind, example = "an array of strings, not inside a string", `["a","b"]`
	case reflect.Map:
		kind, example = "an object of strings", `{"NAME":"value"}`
	default:
	}
	return kind + `: {"` + p.name + `":` + example + "}"
}

func (a *Action) usage() string {
	if len(a.parameters) == 0 {
		return a.Name + " takes no arguments."
	}
	names := make([]string, len(a.parameters))
	for i, p := range a.parameters {
		names[i] = p.name
	}
	return a.Name + " takes: " + strings.Join(names, ", ") + "."
}

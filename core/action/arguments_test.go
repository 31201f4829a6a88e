package action_test

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"deskhand/core/action"
)

type sample struct {
	Name  string            `json:"name"`
	Count int64             `json:"count,omitzero" min:"1"`
	Loud  bool              `json:"loud,omitzero"`
	Mode  string            `json:"mode,omitzero"  enum:"a,b"`
	Text  *string           `json:"text,omitzero"`
	Args  []string          `json:"args,omitzero"`
	Env   map[string]string `json:"env,omitzero"`
}

func sampleAction() *action.Action {
	return action.New(action.Info{Name: "sample", MaxArgumentsBytes: 1000}, func(context.Context, *action.Call, sample) (action.Plan[struct{}], error) {
		return action.Plan[struct{}]{}, nil
	})
}

var accepted = map[string]sample{
	`{"name":""}`: {},
	` { "name" : "é\n" , "loud" : true , "mode" : "b" } `:           {Name: "é\n", Loud: true, Mode: "b"},
	`{"name":"x","count":null,"text":null,"args":null,"mode":null}`: {Name: "x"},
	`{"n\u0061me":"x","text":"","args":["","a b"],"env":{"A":"1"}}`: {Name: "x", Text: new(""), Args: []string{"", "a b"}, Env: map[string]string{"A": "1"}},
	`{"count":5e2,"name":"x"}`:                                      {Name: "x", Count: 500},
	`{"count":500.0,"name":"x"}`:                                    {Name: "x", Count: 500},
	`{"name":"x","count":9223372036854775807}`:                      {Name: "x", Count: math.MaxInt64},
}

// refused has what the message must say.
var refused = map[string]string{
	``:                                   "name is missing",
	`null`:                               "name is missing",
	`{"name":null}`:                      "name is missing",
	`[]`:                                 "must be a JSON object",
	`"{\"name\":\"x\"}"`:                 "must be a JSON object",
	`{"Name":"x"}`:                       `unknown argument "Name". sample takes: name, count, loud, mode, text, args, env.`,
	`{"name":"x","name":"y"}`:            "each name once",
	`{"name":"x","env":{"A":"","A":""}}`: "each name once",
	`{"name":"\ud800"}`:                  "valid text",
	"{\"name\":\"\xff\"}":                "valid text",
	`{"name":"x"`:                        "cannot be read",
	`{"name":1}`:                         `{"name":"text"}`,
	`{"name":"x","count":"500"}`:         `{"count":500}`,
	`{"name":"x","count":1.5}`:           "whole number",
	`{"name":"x","count":1e999}`:         "whole number",
	`{"name":"x","count":0}`:             "1 or more",
	`{"name":"x","loud":"true"}`:         `{"loud":true}`,
	`{"name":"x","mode":"A"}`:            "one of: a, b",
	`{"name":"x","args":"[\"a\"]"}`:      `{"args":["a","b"]}`,
	`{"name":"x","args":[null]}`:         "array of strings",
	`{"name":"x","env":{"A":1}}`:         "object of strings",

	`{"name":"` + strings.Repeat("x", 1000) + `"}`: "accepts 1000",
}

func TestDecode(t *testing.T) {
	a := sampleAction()
	for arguments, want := range accepted {
		if got, err := a.Decode([]byte(arguments)); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s gave %+v, %v", arguments, got, err)
		}
	}
	for arguments, want := range refused {
		if _, err := a.Decode([]byte(arguments)); err == nil || action.AsError(err).Code != action.InvalidArguments || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gave %v, want %s", arguments, err, want)
		}
	}
}

// What is accepted fits the schema that agents are given, and the arguments stay as they were for the history.
func FuzzDecode(f *testing.F) {
	for arguments := range accepted {
		f.Add(arguments)
	}
	for arguments := range refused {
		f.Add(arguments)
	}
	a := sampleAction()
	schema, err := a.InputSchema().Resolve(nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, sent string) {
		arguments := []byte(sent)
		_, err := a.Decode(arguments)
		if string(arguments) != sent {
			t.Fatalf("the arguments became %s", arguments)
		}
		if err != nil {
			if code := action.AsError(err).Code; code != action.InvalidArguments {
				t.Fatalf("%s: %v", code, err)
			}
			return
		}
		var given map[string]any
		if err := json.NewDecoder(bytes.NewReader(arguments)).Decode(&given); err != nil {
			t.Fatal(err)
		}
		for name, value := range given {
			if value == nil {
				delete(given, name)
			}
		}
		if err := schema.Validate(given); err != nil {
			t.Fatal(err)
		}
	})
}

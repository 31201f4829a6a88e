package rig

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/home"
)

// Args is the arguments of a call.
type Args = map[string]any

// Agent calls actions over HTTP.
type Agent struct {
	Name, Token string
	Client      *api.Client

	rig *Rig
}

// AddAgent runs deskhand agent add with the flags.
func (r *Rig) AddAgent(name string, flags ...string) *Agent {
	r.t.Helper()
	r.MustRun(append([]string{"agent", "add", name}, flags...)...)
	return r.Agent(name)
}

// Agent returns an agent that has been added.
func (r *Rig) Agent(name string) *Agent {
	r.t.Helper()
	token, err := home.ReadToken(r.Data.AgentToken(name))
	r.must(err)
	client, err := api.AsAgent(r.Data, name)
	r.must(err)
	r.t.Cleanup(client.Close)
	return &Agent{Name: name, Token: token, Client: client, rig: r}
}

// Request makes a request. args is nil, JSON as a string, or a value to marshal.
func Request(name string, args any) api.Request {
	req := api.Request{Action: action.FullName(name)}
	if text, ok := args.(string); ok {
		req.Arguments = jsontext.Value(text)
	} else if args != nil {
		req.Arguments, _ = json.Marshal(args) // What a test cannot marshal shows as a missing argument.
	}
	return req
}

// Call returns the answer to a call, whatever its status.
func (a *Agent) Call(name string, args any) api.Response {
	a.rig.t.Helper()
	response, err := a.Client.Call(context.Background(), Request(name, args))
	a.rig.must(err)
	return response
}

// Go sends a request in the background. If it gets no answer, the response has no status, and the reason as its error.
func (a *Agent) Go(ctx context.Context, req api.Request) <-chan api.Response {
	answer := make(chan api.Response, 1)
	go func() {
		response, err := a.Client.Call(ctx, req)
		if err != nil {
			response.Error = action.AsError(err)
		}
		answer <- response
	}()
	return answer
}

// Must makes a call that must succeed, and returns its result.
func (a *Agent) Must(name string, args any) map[string]any {
	a.rig.t.Helper()
	return Must[map[string]any](a, name, args)
}

// Must makes a call that must succeed, and returns its result as a T, whose fields match in any letter case.
func Must[T any](a *Agent, name string, args any) T {
	a.rig.t.Helper()
	response := a.Call(name, args)
	if response.Status != api.Success {
		a.rig.t.Fatalf("%s %.300s: %s: %s", name, Request(name, args).Arguments, response.Error.Code, response.Error.Message)
	}
	var result T
	a.rig.must(json.Unmarshal(response.Result, &result, json.MatchCaseInsensitiveNames(true)))
	return result
}

// Fail makes a call that must fail with the code, and returns its error. Details are a map[string]any.
func (a *Agent) Fail(name string, args any, code action.Code) *action.Error {
	a.rig.t.Helper()
	response := a.Call(name, args)
	if response.Error == nil || response.Error.Code != code {
		a.rig.t.Fatalf("%s %.300s: want %s, got %s %.300s %+v", name, Request(name, args).Arguments, code, response.Status, response.Result, response.Error)
	}
	return response.Error
}

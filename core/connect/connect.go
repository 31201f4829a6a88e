package connect

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"deskhand/core/api"
	"deskhand/core/home"
	"deskhand/core/policy"
)

// Result tells what Connect or Disconnect did.
type Result struct {
	File string
	// Changed says that File was written, so the client needs a restart.
	Changed bool
	// Backup holds File as it was. It is empty if the file was new or was left alone.
	Backup string
	// Grant is the client's agent, without its token. Its Warning must be shown.
	// After Disconnect it is the agent as it last stood, and has no name if there was none.
	Grant api.Grant
	// Created and Removed say what became of the agent.
	Created, Removed bool
}

// Connect makes sure of the client's agent, and of the entry in its file. An agent that exists changes only in what
// change names. With no name in change, the agent is the one already in the entry, or else is named after the client.
func Connect(ctx context.Context, owner *api.Client, dir home.Dir, c Client, change api.AgentChange) (Result, error) {
	file, err := c.open()
	if err != nil {
		return Result{}, err
	}
	change.Name = cmp.Or(change.Name, file.agent(), c.ID)
	e, err := c.entry(dir, change.Name)
	if err == nil {
		err = file.put(e) // Only a trial, so that no agent is made for a file that cannot take the entry.
	}
	if err != nil {
		return Result{}, err
	}
	granted, err := Grant(ctx, owner, change)
	if err != nil {
		return Result{}, err
	}
	result, err := c.edit(func(file *config) error { return file.put(e) })
	if err != nil && granted.Created {
		_, undo := api.RemoveAgent.Do(context.WithoutCancel(ctx), owner, api.Ref{ID: granted.Grant.Agent.Name})
		err = errors.Join(err, undo)
	}
	result.Grant, result.Created = granted.Grant, granted.Created
	return result, err
}

// Grant is the part of Connect that touches no file, for an owner who pastes a Snippet.
func Grant(ctx context.Context, owner *api.Client, change api.AgentChange) (Result, error) {
	agent, err := findAgent(ctx, owner, change.Name)
	if err != nil {
		return Result{}, err
	}
	result := Result{Grant: api.Grant{Agent: agent}, Created: agent.Name == ""}
	if result.Created {
		result.Grant, err = api.AddAgent.Do(ctx, owner, change)
	} else if alters(change, agent) {
		result.Grant, err = api.SetAgent.Do(ctx, owner, change)
	}
	result.Grant.Token = ""
	return result, err
}

// alters keeps a repeated connect out of the history. A change that is not valid is left for the engine to refuse.
func alters(change api.AgentChange, agent policy.Agent) bool {
	before, _ := agent.Normal()
	if change.Apply(&agent) != nil {
		return true
	}
	after, err := agent.Normal()
	return err != nil || !reflect.DeepEqual(before, after)
}

// Disconnect takes the entry out of the client's file. It also removes the agent that is named after the client,
// which would otherwise work on until the client restarts. An agent that the owner named may serve others, and stays.
func Disconnect(ctx context.Context, owner *api.Client, c Client) (Result, error) {
	file, err := c.open()
	if err != nil {
		return Result{}, err
	}
	agent, err := findAgent(ctx, owner, cmp.Or(file.agent(), c.ID))
	if err != nil {
		return Result{}, err
	}
	result, err := c.edit(func(file *config) error { return file.remove() })
	result.Grant.Agent = agent
	if err == nil && agent.Name == c.ID && !sharedWithAnother(c) {
		result.Grant.Ack, err = api.RemoveAgent.Do(ctx, owner, api.Ref{ID: agent.Name})
		result.Removed = err == nil
	}
	return result, err
}

func sharedWithAnother(c Client) bool {
	return slices.ContainsFunc(Clients(), func(other Client) bool { return other.ID != c.ID && other.Agent() == c.ID })
}

// findAgent returns an agent with no name if there is none.
func findAgent(ctx context.Context, owner *api.Client, name string) (policy.Agent, error) {
	agents, err := api.ListAgents.Do(ctx, owner, api.None{})
	for _, listed := range agents {
		if listed.Name == policy.Name(name) {
			return listed.Agent, nil
		}
	}
	return policy.Agent{}, err
}

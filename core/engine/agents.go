package engine

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/policy"
	"deskhand/core/settings"
)

// Agents lists the agents.
func (e *Engine) Agents() []api.Agent {
	var list []api.Agent
	for _, agent := range e.parts.Settings.Current().Agents {
		list = append(list, api.Agent{ID: agent.Name, Agent: agent, LastSeen: e.parts.History.LastSeen(agent.Name)})
	}
	return list
}

func (e *Engine) agent(name string) (policy.Agent, error) {
	agent, known := e.parts.Settings.Current().Agent(policy.Name(name))
	if !known {
		return agent, action.Errorf(action.NotFound, "there is no agent %.100q. See them with `deskhand agent list`.", name)
	}
	return agent, nil
}

// AddAgent adds an agent, with nothing granted but what the change names.
func (e *Engine) AddAgent(change api.AgentChange) (api.Grant, error) {
	e.changing.Lock()
	defer e.changing.Unlock()
	if agent, err := e.agent(change.Name); err == nil {
		return api.Grant{}, action.Errorf(action.Conflict, "there is an agent %q already. Change that one, or choose another name.", agent.Name)
	}
	agent, err := e.edited(policy.Agent{Name: change.Name}, change.Apply)
	if err != nil {
		return api.Grant{}, err
	}
	token := settings.NewToken()
	if err := settings.SaveToken(e.parts.Dir.AgentToken(agent.Name), token); err != nil {
		return api.Grant{}, err
	}
	ack, err := e.offer(e.parts.Settings.Current().With(agent), "settings.agent.add", agent)
	if err != nil {
		_ = os.Remove(e.parts.Dir.AgentToken(agent.Name)) // It opens nothing.
		return api.Grant{}, err
	}
	e.setToken(agent.Name, token)
	return api.Grant{Ack: ack, Agent: agent, Token: token}, nil
}

func (e *Engine) edited(before policy.Agent, edit func(*policy.Agent) error) (policy.Agent, error) {
	after := before
	if err := edit(&after); err != nil {
		return after, err
	}
	after, err := after.Normal()
	if err != nil {
		return after, err
	}
	return after, e.parts.Layout.CheckGrant(before, after)
}

// SetAgent changes an agent, and ends what it may no longer do.
func (e *Engine) SetAgent(change api.AgentChange) (api.Grant, error) {
	return e.changeAgent(change.Name, change.Apply)
}

func (e *Engine) changeAgent(name string, edit func(*policy.Agent) error) (api.Grant, error) {
	e.changing.Lock()
	defer e.changing.Unlock()
	before, err := e.agent(name)
	if err != nil {
		return api.Grant{}, err
	}
	after, err := e.edited(before, edit)
	if err != nil {
		return api.Grant{}, err
	}
	const what = "settings.agent.set"
	next := e.parts.Settings.Current().With(after)
	if !before.Loses(after) {
		ack, err := e.offer(next, what, after)
		return api.Grant{Ack: ack, Agent: after}, err
	}
	lost := slices.DeleteFunc(slices.Clone(before.Capabilities), after.Can)
	ack := e.enforce(next, what, after, func() (api.Stopped, error) {
		return e.revoke(after.Name, "the owner took away the capability that it needs", func(c policy.Capability) bool { return slices.Contains(lost, c) }), nil
	})
	return api.Grant{Ack: ack, Agent: after}, nil
}

func everything(policy.Capability) bool { return true }

// RemoveAgent removes an agent, and ends all that it started.
func (e *Engine) RemoveAgent(ref api.Ref) (api.Ack, error) {
	e.changing.Lock()
	defer e.changing.Unlock()
	agent, err := e.agent(ref.ID)
	if err != nil {
		return api.Ack{}, err
	}
	return e.enforce(e.parts.Settings.Current().Without(agent.Name), "settings.agent.remove", named{agent.Name}, func() (api.Stopped, error) {
		e.setToken(agent.Name, "")
		err := e.removeToken(agent.Name)
		stopped := e.revoke(agent.Name, "the owner removed the agent", everything)
		e.parts.Jobs.Forget(agent.Name)
		e.parts.History.Unsee(agent.Name)
		return stopped, err
	}), nil
}

type named struct {
	Name string `json:"name"`
}

func (e *Engine) removeToken(agent string) error {
	if err := os.Remove(e.parts.Dir.AgentToken(agent)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// AgentToken returns an agent's token, after replacing it if asked.
func (e *Engine) AgentToken(req api.TokenRequest) (api.Grant, error) {
	e.changing.Lock()
	defer e.changing.Unlock()
	agent, err := e.agent(req.Name)
	if err != nil {
		return api.Grant{}, err
	}
	grant := api.Grant{Agent: agent}
	if req.Rotate {
		grant.Ack = e.enforce(e.parts.Settings.Current(), "settings.agent.rotate", named{agent.Name}, func() (api.Stopped, error) {
			// The old token goes first, and is removed and not replaced, since that works on a full disk too.
			e.setToken(agent.Name, "")
			err := e.removeToken(agent.Name)
			stopped := e.revoke(agent.Name, "the owner replaced the agent's token", everything)
			token := settings.NewToken()
			e.setToken(agent.Name, token)
			return stopped, cmp.Or(settings.SaveToken(e.parts.Dir.AgentToken(agent.Name), token), err)
		})
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, caller := range e.callers {
		if caller.agent == agent.Name {
			grant.Token = caller.token
		}
	}
	return grant, nil
}

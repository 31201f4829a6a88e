package window

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"fyne.io/fyne/v2/theme"

	"deskhand/core/api"
	"deskhand/core/connect"
	"deskhand/core/policy"
	"deskhand/gui/look"
	"deskhand/gui/screen"
)

func (w *window) openAgent(name string) {
	w.showPage(screen.Agents, func() look.Object { return w.agent(name) })
}

// agent is the page of one agent, where each change applies at once.
func (w *window) agent(name string) look.Object {
	body, seen := look.Column(22), look.Line("").Tint(look.Muted)
	var agents *feed
	g := w.newGrants(func(edit edit) { w.editAgent(name, edit, func(api.Grant) { agents.reload() }) })
	var shown policy.Agent
	agents = followList(w, api.ListAgents, agentsRevision, func(all []api.Agent) {
		agent, err := named(all, name)
		if err != nil {
			w.open(screen.Agents)
			return
		}
		seen.Set(w.lastSeen(agent))
		if !reflect.DeepEqual(agent.Agent, shown) {
			shown = agent.Agent
			look.Fill(body, g.capabilities(shown), g.folders(shown), g.commands(shown), g.variables(shown), w.upkeep(shown, g.apply))
		}
	})
	return scrollingPage(look.Row(10,
		look.IconButton(theme.NavigateBackIcon(), func() { w.open(screen.Agents) }),
		look.Grow(look.Column(0, look.Title(name), seen)),
		look.Button(w.T("See its activity"), func() { w.showPage(screen.Activity, func() look.Object { return w.activity(name) }) }),
	), body, nil)
}

func named(agents []api.Agent, name string) (api.Agent, error) {
	if i := slices.IndexFunc(agents, func(a api.Agent) bool { return a.Name == name }); i >= 0 {
		return agents[i], nil
	}
	return api.Agent{}, errors.New("the agent " + name + " has been removed")
}

// editAgent applies an edit to the agent as it stands by then, so that a quick second click cannot undo the first.
func (w *window) editAgent(name string, edit edit, done func(api.Grant)) {
	inTurn(w, func(ctx context.Context) (api.Grant, error) {
		agents, err := api.ListAgents.Do(ctx, w.client, api.None{})
		if err != nil {
			return api.Grant{}, err
		}
		agent, err := named(agents, name)
		if err != nil {
			return api.Grant{}, err
		}
		after := agent.Agent
		edit(&after)
		return api.SetAgent.Do(ctx, w.client, difference(agent.Agent, after))
	}, done)
}

// difference names only what changed, which is also what the history then shows.
func difference(before, after policy.Agent) api.AgentChange {
	return api.AgentChange{
		Name:         after.Name,
		Capabilities: changed(before.Capabilities, after.Capabilities),
		Folders:      changed(before.Folders, after.Folders),
		ReadFolders:  changed(before.ReadFolders, after.ReadFolders),
		Commands:     changed(before.Commands, after.Commands),
		CommandList:  changed(before.CommandList, after.CommandList),
		PassEnv:      changed(before.PassEnv, after.PassEnv),
		Muted:        changed(before.Muted, after.Muted),
	}
}

func changed[T any](before, after T) *T {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	return &after
}

// upkeep is the end of an agent's page: its notifications, its token and its removal.
func (w *window) upkeep(agent policy.Agent, apply func(edit)) look.Object {
	name := agent.Name
	rotate := func() {
		w.confirm(w.T("Replace the token of %s?", name),
			w.T("The old token stops working, and all that the agent is running is stopped. A program that Deskhand connected gets the new one by itself."),
			w.T("Replace token"), func() {
				request(w, api.AgentToken, api.TokenRequest{Name: name, Rotate: true}, func(api.Grant) { w.tell(w.T("The token was replaced")) })
			})
	}
	remove := func() {
		w.confirm(w.T("Remove %s?", name), w.T("It loses all access at once, and all that it is running is stopped. Its activity is kept."),
			w.T("Remove agent"), func() { request(w, api.RemoveAgent, api.Ref{ID: name}, func(api.Ack) { w.disconnectPrograms(name) }) })
	}
	return section(w.T("More"), "", look.Card(
		look.Switch(w.T("Mute its notifications"), w.T("They are still kept under Notifications."), agent.Muted, func(on bool) { apply(mute(on)) }),
		look.Setting(w.T("Token"), w.T("The agent's password. Whoever has it can act as this agent."),
			look.Button(w.T("Copy token"), func() { w.copyToken(name) }), look.Button(w.T("Replace…"), rotate)),
		look.Setting(w.T("Take away all access"), "", look.Danger(w.T("Remove…"), remove)),
	))
}

func mute(on bool) edit { return func(a *policy.Agent) { a.Muted = on } }

func (w *window) copyToken(name string) {
	request(w, api.AgentToken, api.TokenRequest{Name: name}, func(grant api.Grant) { w.copy(grant.Token) })
}

// disconnectPrograms takes Deskhand out of the programs that used a removed agent, where it would only fail from now on.
func (w *window) disconnectPrograms(name string) {
	background(w, func(ctx context.Context) (api.None, error) {
		var failures []error
		for _, client := range connect.Clients() {
			if client.Agent() == name {
				_, err := connect.Disconnect(ctx, w.client, client)
				failures = append(failures, err)
			}
		}
		return api.None{}, errors.Join(failures...)
	}, nil)
}

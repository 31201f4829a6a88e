package window

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"deskhand/core/api"
	"deskhand/core/connect"
	"deskhand/core/policy"
	"deskhand/gui/look"
	"deskhand/gui/screen"
)

// newcomer is the agent that the welcome is setting up.
type newcomer struct {
	// program is nil for one that Deskhand cannot connect by itself.
	program *connect.Client
	// stored is the agent as the engine has it, if it has it already.
	stored, draft policy.Agent
}

func (n *newcomer) name() string {
	if n.program != nil {
		return n.program.Name
	}
	return n.draft.Name
}

// welcome is the first step of adding an agent: which program is it?
func (w *window) welcome() look.Object {
	title, note := w.T("Welcome to Deskhand"), w.T("Lend an AI agent a hand on this computer. You choose what it may do, and you see all that it does.")
	var cancel look.Object
	if w.status.Agents > 0 {
		title, note = w.T("Add an agent"), w.T("You choose what it may do, and you see all that it does.")
		cancel = look.Button(w.T("Cancel"), func() { w.open(screen.Agents) })
	} else {
		// The first agent may come from the console instead.
		followList(w, api.ListAgents, settingsRevision, func(agents []api.Agent) {
			if len(agents) > 0 {
				w.showPage(screen.Agents, w.agents)
			}
		})
	}
	var tiles []look.Object
	for _, program := range connect.Clients() {
		if !program.Installed() {
			continue
		}
		state, name := w.T("Found on this computer"), program.ID
		if agent := program.Agent(); agent != "" {
			state, name = w.T("Already connected"), agent
		}
		tiles = append(tiles, look.Tile(look.Row(14,
			monogram(program.Name),
			look.Grow(look.Column(2, look.Line(program.Name).Bold(), look.Line(state).Quiet())),
			look.Icon(theme.NavigateNextIcon(), look.Muted),
		), func() { w.begin(&program, name) }))
	}
	var pairs []look.Object
	for pair := range slices.Chunk(tiles, 2) {
		pair = append(pair, look.Spring())
		pairs = append(pairs, look.Row(10, look.Grow(pair[0]), look.Grow(pair[1])))
	}
	var found look.Object = look.Column(10, pairs...)
	if len(tiles) == 0 {
		var known []string
		for _, program := range connect.Clients() {
			known = append(known, program.Name)
		}
		found = look.Callout(look.Accent, w.T("No agent program was found"), w.T("Install one of these and start it once: %s.", w.List(known)),
			look.Button(w.T("Look again"), func() { w.showPage(screen.Agents, w.welcome) }))
	}
	other := adder(look.Input(w.T("A name for it, such as my-agent")), w.T("Continue"), w.T("You will get what to paste into its settings."),
		func(name string) bool { w.begin(nil, name); return false })
	return scrollingPage(look.Column(16, header(title, note, cancel), w.steps(0)), look.Column(22,
		section(w.T("Which program is your agent?"), "", found),
		section(w.T("Another program"), "", look.Card(other)),
	), nil)
}

// steps shows how far the welcome has come.
func (w *window) steps(current int) look.Object {
	var parts []look.Object
	for i, step := range []string{w.T("Choose a program"), w.T("Set its limits"), w.T("Try it")} {
		bar, ink := look.Border, look.Muted
		if i <= current {
			bar, ink = look.Accent, look.Accent
		}
		parts = append(parts, look.Grow(look.Column(6, look.Block(bar, 0, 4, 2), look.Line(fmt.Sprintf("%d. %s", i+1, step)).Quiet().Tint(ink))))
	}
	return look.Row(8, parts...)
}

// begin goes on to the second step. An agent that a program already has keeps its grants, and any other starts with none.
func (w *window) begin(program *connect.Client, name string) {
	draft, err := policy.Agent{Name: name}.Normal()
	if err != nil {
		w.alert(w.T("That name cannot be used"), w.T("Use up to 48 letters and digits, with - _ or . between them."))
		return
	}
	request(w, api.ListAgents, api.None{}, func(agents []api.Agent) {
		if existing, err := named(agents, draft.Name); err == nil && program == nil {
			w.alert(w.T("That name cannot be used"), w.T("There is already an agent named %s.", draft.Name))
			return
		} else if err == nil {
			draft = existing.Agent
		}
		w.showPage(screen.Agents, func() look.Object { return w.limits(&newcomer{program: program, stored: draft, draft: draft}) })
	})
}

// limits is the second step: what may it do? Nothing is granted before its last button is pressed.
func (w *window) limits(n *newcomer) look.Object {
	body := look.Column(22)
	var g *grants
	draw := func() { look.Fill(body, g.capabilities(n.draft), g.folders(n.draft), g.commands(n.draft)) }
	g = w.newGrants(func(edit edit) { edit(&n.draft); draw() })
	draw()
	verb, note := w.T("Add the agent"), ""
	if n.program != nil {
		verb, note = w.T("Connect"), w.T("Deskhand adds itself to the settings of %s.", n.name())
	}
	var next *look.Pressable
	next = look.Primary(verb, func() {
		next.SetEnabled(false)
		change := difference(n.stored, n.draft)
		if change.CommandList != nil {
			change.Commands = new(n.draft.Commands) // A list alone would change the mode.
		}
		background(w, func(ctx context.Context) (connect.Result, error) {
			defer fyne.Do(func() { next.SetEnabled(true) })
			if n.program != nil {
				return connect.Connect(ctx, w.client, w.dir, *n.program, change)
			}
			grant, err := api.AddAgent.Do(ctx, w.client, change)
			return connect.Result{Grant: grant}, err
		}, func(connect.Result) { w.showPage(screen.Agents, func() look.Object { return w.firstCall(n) }) })
	})
	return scrollingPage(
		look.Column(16, header(w.T("Set the limits of %s", n.name()), w.T("It gets only what you turn on. You can change this at any time.")), w.steps(1)),
		body,
		look.Row(12, look.Button(w.T("Back"), func() { w.showPage(screen.Agents, w.welcome) }), look.Grow(look.Note(note).Aligned(fyne.TextAlignTrailing)), next))
}

// firstCall is the last step, which ends when a call is really seen.
func (w *window) firstCall(n *newcomer) look.Object {
	name, since := n.draft.Name, time.Now()
	var guide look.Object
	if n.program == nil {
		guide = w.manualGuide(name)
	} else {
		guide = w.programGuide(n.name())
	}
	note := look.Paragraph(w.T("One more thing to do, on its side.")).Tint(look.Muted)
	body := look.Column(16, look.Callout(look.Accent, w.T("Waiting for its first call…"), w.T("It will show here as soon as it arrives.")), guide)
	finish := func() { w.openAgent(name) }
	footer := look.Row(0, look.Spring(), look.Button(w.T("Finish later"), finish))
	arrived := false
	follow(w, w.page, callsRevision, func() func(context.Context) (api.Page[api.Call], error) {
		if arrived {
			return nil
		}
		return func(ctx context.Context) (api.Page[api.Call], error) {
			return api.ListCalls.Do(ctx, w.client, api.Query{Agent: name, Limit: 1})
		}
	}, func(page api.Page[api.Call]) {
		if len(page.Items) == 0 || page.Items[0].StartedAt.Before(since.Truncate(time.Millisecond)) {
			return
		}
		call := page.Items[0]
		arrived = call.Status != api.Running
		note.Set(w.T("You can close this window: Deskhand keeps running."))
		look.Fill(body, look.Callout(look.Good, w.T("Its first call has arrived"), w.Sentence(call)), look.Card(
			look.Setting(w.T("See what it does"), w.T("Every call shows under Activity, also one that was refused.")),
			look.Setting(w.T("Stop it at any time"), w.T("Pause refuses new calls, and Stop all ends what is running. Both are also in the tray's menu.")),
		))
		look.Fill(footer, look.Spring(), look.Primary(w.T("Finish"), finish))
	})
	var obstacles look.Object
	if n.draft.Can(policy.App) {
		obstacles = w.obstacles()
	}
	return scrollingPage(look.Column(16, look.Column(0, look.Title(w.T("%s is set up", n.name())), note), w.steps(2)), look.Column(22, body, obstacles), footer)
}

// programGuide is for a program that Deskhand has connected.
func (w *window) programGuide(program string) look.Object {
	prompt := w.T("Use Deskhand to find out what you may do on this computer.")
	return look.Card(
		look.Setting(w.T("Restart %s", program), w.T("It reads its settings only when it starts.")),
		look.Column(8, look.Setting(w.T("Then ask it this"), ""),
			look.Row(8, look.Grow(look.NewBox(look.Well, 7, look.Pad(12, 7, look.Paragraph(prompt)))), look.Button(w.T("Copy"), func() { w.copy(prompt) }))),
	)
}

// manualGuide holds what a program needs that Deskhand cannot connect by itself.
func (w *window) manualGuide(name string) look.Object {
	url := w.status.URL + api.MCPPath
	var settings look.Object
	if snippet, err := connect.Snippet(w.dir, name); err != nil {
		settings = look.Note(err.Error())
	} else {
		settings = look.Column(8,
			look.Setting(w.T("Paste this into its settings"), w.T("Look there for “MCP servers”, the usual name for tools like Deskhand."), look.Button(w.T("Copy"), func() { w.copy(snippet) })),
			look.Code(look.Paragraph(strings.TrimSpace(snippet))))
	}
	return look.Card(settings, look.Setting(w.T("If it asks for an address and a token"), url,
		look.Button(w.T("Copy address"), func() { w.copy(url) }), look.Button(w.T("Copy token"), func() { w.copyToken(name) })))
}

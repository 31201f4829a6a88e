package window

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"deskhand/core/policy"
	"deskhand/gui/look"
)

// edit changes an agent. It replaces a list and never writes into one.
type edit func(*policy.Agent)

// grants draws what an agent may do, for the welcome and for the agent's page.
type grants struct {
	*window
	apply func(edit)
	// The fields outlive a redraw, with what is typed in them.
	command, variable *widget.Entry
}

func (w *window) newGrants(apply func(edit)) *grants {
	return &grants{window: w, apply: apply, command: look.Input(w.T("For example: %s", "git log ...")), variable: look.Input(w.T("For example: %s", "GITHUB_TOKEN"))}
}

// with returns the list with the item in it or not.
func with[T comparable](list []T, item T, in bool) []T {
	if in == slices.Contains(list, item) {
		return list
	} else if in {
		return append(slices.Clip(list), item)
	}
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

func (g *grants) capabilities(agent policy.Agent) look.Object {
	var rows []look.Object
	for _, capability := range policy.Capabilities() {
		rows = append(rows, look.Switch(g.Capability(capability), g.Known(capability.Caution()), agent.Can(capability), func(on bool) {
			g.apply(func(a *policy.Agent) { a.Capabilities = with(a.Capabilities, capability, on) })
		}))
	}
	return section(g.T("What it may do"), "", look.Card(rows...))
}

func (g *grants) folders(agent policy.Agent) look.Object {
	place := func(path string, approved, readOnly bool) {
		g.apply(func(a *policy.Agent) {
			a.Folders, a.ReadFolders = with(a.Folders, path, approved), with(a.ReadFolders, path, readOnly)
		})
	}
	access := []look.Option[bool]{{Value: false, Label: g.T("Approved")}, {Value: true, Label: g.T("Read-only")}}
	var rows []look.Object
	for i, path := range slices.Concat(agent.Folders, agent.ReadFolders) {
		rows = append(rows, look.Row(10,
			look.Icon(theme.FolderIcon(), look.Muted),
			look.Grow(look.Paragraph(path)),
			look.Segments(access, i >= len(agent.Folders), func(readOnly bool) { place(path, !readOnly, readOnly) }),
			look.IconButton(theme.CancelIcon(), func() { place(path, false, false) }),
		))
	}
	note := g.T("Programs start in approved folders. With file access, the agent can change them, and only look at read-only ones.")
	if len(rows) == 0 {
		note = g.T("No folders yet. Until you add one, the agent works in an empty folder of its own.")
	}
	add := look.Button(g.T("Add a folder…"), func() { g.pickFolder(g.T("Choose"), func(path string) { place(path, true, false) }) })
	return section(g.T("Folders"), "", look.Card(append(rows, look.Row(16, look.Grow(look.Note(note)), add))...))
}

func (w *window) pickFolder(verb string, picked func(path string)) {
	picker := dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			w.fail(err)
		} else if folder != nil {
			picked(filepath.Clean(folder.Path()))
		}
	}, w.frame)
	picker.SetTitleText(w.T("Choose a folder"))
	picker.SetConfirmText(verb)
	picker.SetView(dialog.ListView)
	picker.Show()
	picker.Resize(fyne.NewSize(760, 480))
}

func (g *grants) commands(agent policy.Agent) look.Object {
	if !agent.Can(policy.Shell) {
		return nil
	}
	modes := []look.Option[policy.CommandMode]{
		{Value: policy.AnyCommand, Label: g.T("Any command")},
		{Value: policy.AskOwner, Label: g.T("Ask me first")},
		{Value: policy.ListedOnly, Label: g.T("Only listed")},
	}
	meaning := map[policy.CommandMode]string{
		policy.AnyCommand: g.T("Every command runs at once, without asking."),
		policy.AskOwner:   g.T("Listed commands run at once. Any other waits for your answer."),
		policy.ListedOnly: g.T("Listed commands run at once. Any other is refused."),
	}
	rows := []look.Object{look.Row(16, look.Grow(look.Note(meaning[agent.Commands])), look.Segments(modes, agent.Commands, func(mode policy.CommandMode) {
		g.apply(func(a *policy.Agent) { a.Commands = mode })
	}))}
	if agent.Commands != policy.AnyCommand {
		for _, entry := range agent.CommandList {
			rows = append(rows, listed(entry.String(), g.Known(entry.Caution()), func() {
				g.apply(func(a *policy.Agent) {
					a.CommandList = slices.DeleteFunc(slices.Clone(a.CommandList), func(e policy.Entry) bool { return e.String() == entry.String() })
				})
			}))
		}
		rows = append(rows, adder(g.command, g.T("Add command"), g.T("A command must match exactly. End it in ... to allow any further arguments."), g.addCommand))
	}
	return section(g.T("Commands"), "", look.Card(rows...))
}

func (g *grants) addCommand(typed string) bool {
	entry, err := policy.ParseEntry(typed)
	if err != nil {
		g.fail(err)
		return false
	}
	g.apply(func(a *policy.Agent) { a.CommandList = append(slices.Clip(a.CommandList), entry) })
	return true
}

func (g *grants) variables(agent policy.Agent) look.Object {
	if !agent.Can(policy.Shell) {
		return nil
	}
	pass := func(name string, on bool) { g.apply(func(a *policy.Agent) { a.PassEnv = with(a.PassEnv, name, on) }) }
	var rows []look.Object
	for _, name := range agent.PassEnv {
		rows = append(rows, listed(name, "", func() { pass(name, false) }))
	}
	rows = append(rows, adder(g.variable, g.T("Pass variable"),
		g.T("Variables that look like secrets are kept from its programs. The agent can read any that you name here."),
		func(name string) bool { pass(name, true); return true }))
	return section(g.T("Passed variables"), "", look.Card(rows...))
}

// listed is a row of a list that the owner keeps.
func listed(value, caution string, remove func()) look.Object {
	return look.Row(10,
		look.Grow(look.Column(2, look.Paragraph(value).Mono(), look.When(caution != "", look.Note(caution).Tint(look.Caution)))),
		look.IconButton(theme.CancelIcon(), remove))
}

// adder is the last row of such a list. The field is emptied if add accepts what was typed.
func adder(field *widget.Entry, verb, note string, add func(typed string) bool) look.Object {
	submit := func() {
		if typed := strings.TrimSpace(field.Text); typed != "" && add(typed) {
			field.SetText("")
		}
	}
	field.OnSubmitted = func(string) { submit() }
	return look.Column(6, look.Row(8, look.Grow(field), look.Button(verb, submit)), look.Note(note))
}

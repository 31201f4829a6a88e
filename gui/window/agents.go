package window

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"deskhand/core/api"
	"deskhand/gui/look"
	"deskhand/gui/screen"
)

// agents is the screen that lists the agents.
func (w *window) agents() look.Object {
	add := func() { w.showPage(screen.Agents, w.welcome) }
	list := look.Column(10)
	type tile struct {
		view          look.Object
		summary, seen *look.Text
	}
	tiles := map[string]tile{}
	followList(w, api.ListAgents, agentsRevision, func(agents []api.Agent) {
		if len(agents) == 0 {
			add()
			return
		}
		views := make([]look.Object, len(agents))
		for i, agent := range agents {
			t, ok := tiles[agent.Name]
			if !ok {
				t = tile{summary: look.Line("").Quiet(), seen: look.Label("").Quiet()}
				t.view = look.Tile(look.Row(14,
					monogram(agent.Name),
					look.Grow(look.Column(2, look.Line(agent.Name).Bold(), t.summary)),
					t.seen,
					look.Icon(theme.NavigateNextIcon(), look.Muted),
				), func() { w.openAgent(agent.Name) })
				tiles[agent.Name] = t
			}
			t.summary.Set(w.summary(agent))
			t.seen.Set(w.lastSeen(agent))
			views[i] = t.view
		}
		look.Fill(list, views...)
	})
	return scrollingPage(header(w.T("Agents"), w.T("The AI programs that may act on this computer."), look.Primary(w.T("Add an agent"), add)), list, nil)
}

func (w *window) summary(agent api.Agent) string {
	if len(agent.Capabilities) == 0 {
		return w.T("May do nothing yet")
	}
	names := make([]string, len(agent.Capabilities))
	for i, capability := range agent.Capabilities {
		names[i] = w.Capability(capability)
	}
	return strings.Join(names, "  ·  ")
}

func (w *window) lastSeen(agent api.Agent) string {
	if agent.LastSeen.IsZero() {
		return w.T("Not seen yet")
	}
	return w.T("Last seen: %s", w.Moment(agent.LastSeen, time.Now()))
}

// monogram stands for an agent or a program by its first letter.
func monogram(name string) look.Object {
	letter := look.Label(strings.ToUpper(string([]rune(name)[:1]))).Bold().Sized(look.HeadingSize).Tint(look.Accent)
	return look.NewBox(look.AccentTint, 10, container.NewGridWrap(fyne.NewSquareSize(40), container.NewCenter(letter)))
}

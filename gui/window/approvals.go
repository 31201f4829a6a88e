package window

import (
	"maps"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"deskhand/core/api"
	"deskhand/core/text"
	"deskhand/gui/look"
	"deskhand/gui/words"
)

// armingDelay is how long Allow is deaf after it has appeared or moved, so that a click meant for something else cannot land on it.
const armingDelay = time.Second

type approvalCard struct {
	view   look.Object
	allows []*look.Pressable
	arming *time.Timer
}

// approvals shows the calls that wait for the owner, oldest first, and tells count how many there are.
func (w *window) approvals(count func(int)) look.Object {
	list := look.Column(10)
	cards := map[string]*approvalCard{}
	followList(w, api.ListApprovals, approvalsRevision, func(waiting []api.Approval) {
		slices.SortStableFunc(waiting, func(a, b api.Approval) int { return a.AskedAt.Compare(b.AskedAt) })
		before := maps.Clone(cards)
		clear(cards)
		views := make([]look.Object, len(waiting))
		for i, approval := range waiting {
			card := before[approval.ID]
			if card == nil {
				card = w.approvalCard(approval)
			}
			if i >= len(list.Objects) || list.Objects[i] != card.view {
				card.arm()
			}
			cards[approval.ID], views[i] = card, card.view
		}
		look.Fill(list, views...)
		count(len(waiting))
	})
	return list
}

func (c *approvalCard) arm() {
	enable := func(on bool) {
		for _, button := range c.allows {
			button.SetEnabled(on)
		}
	}
	enable(false)
	var arming *time.Timer
	arming = time.AfterFunc(armingDelay, func() { fyne.Do(func() { enable(c.arming == arming) }) })
	c.arming = arming
}

func (w *window) approvalCard(a api.Approval) *approvalCard {
	decide := func(allow, always bool) func() {
		return func() { request(w, api.Decide, api.Decision{ID: a.ID, Allow: allow, Always: always}, nil) }
	}
	once, always := look.Primary(w.T("Allow once"), decide(true, false)), look.Button(w.T("Always allow"), decide(true, true))
	once.PointerOnly, always.PointerOnly = true, true

	// On one line, so that a line break in an argument cannot pass for the end of the command.
	command := text.Visible(words.Command(a.Command, a.Args))
	var variables []string
	for _, name := range slices.Sorted(maps.Keys(a.Env)) {
		variables = append(variables, text.Visible(name+"="+a.Env[name]))
	}
	var f facts
	f.add(w.T("Folder"), text.Visible(a.Cwd), exact)
	f.add(w.T("Program"), text.Visible(a.Program), exact)
	f.add(w.T("Tools from"), text.Visible(a.BinDir), exact)
	f.add(w.T("Variables"), strings.Join(variables, "\n"), exact)
	f.add(w.T("Input"), a.Stdin, block)
	f.add(w.T("Its reason"), text.Visible(text.Shorten(a.Reason, 1000)), prose)

	var tooLong, lasting look.Object
	if max(len(command), len(a.Stdin), len(strings.Join(variables, "\n"))) > look.MaxText {
		tooLong = look.Callout(look.Bad, w.T("This is too long to show in full"), w.T("Its middle is left out. Copy it to read all of it before you allow it."),
			w.copyButton(command+"\n"+f.plain.String()))
	}
	if entry, _ := a.Entry(); a.CanAlways && entry.Caution() != "" {
		lasting = look.Note(w.T("Before you choose Always allow: %s", w.Known(entry.Caution()))).Tint(look.Caution)
	}
	card := look.Card(look.Column(10,
		look.Paragraph(w.T("%s asks to run this command", a.Agent)).Bold(),
		look.Code(look.Paragraph(command)),
		f.view(),
		look.When(a.Job, look.Note(w.T("It would keep running as a job, and the agent could send it more input."))),
		tooLong,
		lasting,
		look.Row(8,
			look.Grow(look.Note(w.T("With no answer by %s, it is refused.", a.ExpiresAt.Local().Format(time.TimeOnly)))),
			look.Button(w.T("Deny"), decide(false, false)), look.When(a.CanAlways, always), once),
	))
	card.Stroke = look.Caution
	return &approvalCard{view: card, allows: []*look.Pressable{once, always}}
}

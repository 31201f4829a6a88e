package window

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"deskhand/core/api"
	"deskhand/core/export"
	"deskhand/core/text"
	"deskhand/gui/look"
)

// activity is the screen of the history, at first for one agent or, with no name, for all.
func (w *window) activity(agent string) look.Object {
	l := &listing[api.Call]{
		op: api.ListCalls, revision: callsRevision, newRow: w.callRow, open: w.callDetail,
		empty: look.Empty(theme.HistoryIcon(), w.T("No activity yet"), w.T("Everything an agent does or tries to do shows here as it happens."), nil),
	}
	outcomes := []look.Option[api.Outcome]{{Label: w.T("Any outcome")}}
	for _, outcome := range []api.Outcome{api.Succeeded, api.WentWrong, api.Refused, api.Unfinished} {
		outcomes = append(outcomes, look.Option[api.Outcome]{Value: outcome, Label: w.Outcome(outcome)})
	}
	body := l.view(w, agent, look.Choice(outcomes, "", func(outcome api.Outcome) { l.filter(func(q *api.Query) { q.Outcome = outcome }) }))
	return fixedPage(header(w.T("Activity"), w.T("All that agents did or tried, and the changes you made."),
		look.Button(w.T("Export…"), func() { w.export(w.T("Export activity"), "activity", export.Calls, l.query) }),
		look.Button(w.T("Clear…"), func() {
			w.confirm(w.T("Clear all activity?"), w.T("Every finished call is removed for good, also those that the filters hide."), w.T("Clear activity"),
				func() { request(w, api.ClearCalls, api.Query{}, func(api.Cleared) { l.toNewest() }) })
		}),
	), body)
}

// mark is the icon and the colour of a line of the history.
func mark(call api.Call) (fyne.Resource, look.Color) {
	switch outcome := call.Outcome(); {
	case call.Agent == "":
		return theme.SettingsIcon(), look.Muted
	case outcome == api.Succeeded:
		return theme.ConfirmIcon(), look.Good
	case outcome == api.Refused:
		return theme.WarningIcon(), look.Caution
	case outcome == api.Unfinished:
		return theme.MediaPlayIcon(), look.Accent
	}
	return theme.ErrorIcon(), look.Bad
}

func (w *window) callRow() (look.Object, func(api.Call)) {
	icon, sentence, ending := widget.NewIcon(nil), look.Line(""), look.Label("").Quiet()
	when := look.Label("").Quiet().Aligned(fyne.TextAlignTrailing)
	row := look.Row(10, icon, look.Grow(sentence), ending, look.Wide(40, when))
	var tint look.Color
	return look.Pad(10, 7, row), func(call api.Call) {
		symbol, color := mark(call)
		if color != tint {
			tint = color
			icon.SetResource(look.Tinted(symbol, color))
		}
		sentence.Set(w.Sentence(call))
		when.Set(w.Moment(call.StartedAt, time.Now()))
		if call.Outcome() == api.Succeeded {
			ending.Set("")
		} else {
			ending.SetTinted(w.Ending(call), color)
		}
		row.Layout.Layout(row.Objects, row.Size())
	}
}

// facts is a table of names and values, which can also be copied as text.
type facts struct {
	rows  []look.Object
	plain strings.Builder
}

// add leaves out a fact with no value.
func (f *facts) add(name, value string, style func(*look.Text) look.Object) {
	if value != "" {
		f.rows = append(f.rows, look.TopRow(12, look.Wide(120, look.Paragraph(name).Tint(look.Muted)), look.Grow(style(look.Paragraph(value)))))
		f.plain.WriteString(name + ": " + value + "\n")
	}
}

func (f *facts) view() look.Object { return look.Column(8, f.rows...) }

func prose(t *look.Text) look.Object { return t }
func exact(t *look.Text) look.Object { return t.Mono() }
func block(t *look.Text) look.Object { return look.Code(t) }

func (w *window) callDetail(call api.Call) {
	var f facts
	_, color := mark(call)
	f.add(w.T("Outcome"), w.Ending(call), func(t *look.Text) look.Object { return t.Bold().Tint(color) })
	f.add(w.T("Message"), call.Message, prose)
	f.add(w.T("Started"), call.StartedAt.Local().Format(time.DateTime), prose)
	if call.Agent != "" && call.Status != api.Running && call.Status != api.Interrupted {
		f.add(w.T("Time taken"), w.Took(call.DurationMs), prose)
	}
	f.add(w.T("Its reason"), call.Reason, prose)
	for _, argument := range w.Arguments(call) {
		f.add(argument.Name, argument.Value, exact)
	}
	f.add(w.T("Folder"), call.Cwd, exact)
	f.add(w.T("Output"), strings.TrimRight(call.Output, "\r\n"), block)
	w.sheet(wideSheet, text.Visible(text.Shorten(w.Sentence(call), 200)), f.view(), w.T("Close"), w.copyButton(w.Sentence(call)+"\n"+f.plain.String()))
}

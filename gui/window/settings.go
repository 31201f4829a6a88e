package window

import (
	"context"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"deskhand/core/api"
	"deskhand/gui/look"
	"deskhand/gui/words"
)

// settings is the screen of the settings and of the doctor's findings.
func (w *window) settings() look.Object {
	body := look.Column(22)
	var shown map[string]string
	var settings *feed
	set := func(id, value string) {
		inTurn(w, func(ctx context.Context) (api.Ack, error) {
			// Drawn again whatever the answer, so that a refused value does not stay on the screen.
			defer fyne.Do(func() { shown = nil; settings.reload() })
			return api.SetSetting.Do(ctx, w.client, api.Setting{ID: id, Value: value})
		}, nil)
	}
	settings = followList(w, api.ListSettings, settingsRevision, func(list []api.Setting) {
		values := map[string]string{}
		for _, setting := range list {
			values[setting.ID] = setting.Value
		}
		if !maps.Equal(values, shown) {
			shown = values
			look.Fill(body, w.generalSettings(values, set), w.limitSettings(values, set))
		}
	})
	about := look.Note(w.T("Deskhand %s keeps its data in %s", w.status.Version, w.status.Home))
	return scrollingPage(header(w.T("Settings"), w.T("Changes apply at once.")), look.Column(22, body, w.checkup(), about), nil)
}

func (w *window) generalSettings(values map[string]string, set func(id, value string)) look.Object {
	languages := []look.Option[string]{
		{Value: words.System, Label: w.T("As the system")}, {Value: words.English, Label: "English"}, {Value: words.Chinese, Label: "繁體中文"},
	}
	port := look.Input("")
	port.Text = values[api.Port]
	port.OnSubmitted = func(typed string) { set(api.Port, strings.TrimSpace(typed)) }
	return section(w.T("General"), "", look.Card(
		look.Switch(w.T("Start at login"), w.T("Deskhand waits in the tray, ready for your agents."), values[api.Autostart] == "on", func(on bool) {
			set(api.Autostart, map[bool]string{true: "on", false: "off"}[on])
		}),
		look.Setting(w.T("Language"), "", look.Choice(languages, values[api.Language], func(language string) { set(api.Language, language) })),
		look.Setting(w.T("Port"), w.T("Agents reach Deskhand at %s, from this computer only. A new port applies at the next start.", w.status.URL),
			look.Wide(80, port), look.Button(w.T("Save"), func() { port.OnSubmitted(port.Text) })),
	))
}

func (w *window) limitSettings(values map[string]string, set func(id, value string)) look.Object {
	period := func(id string, usual ...string) look.Object {
		if !slices.Contains(usual, values[id]) {
			usual = append(usual, values[id])
		}
		options := make([]look.Option[string], len(usual))
		for i, value := range usual {
			options[i] = look.Option[string]{Value: value, Label: w.Period(value)}
		}
		return look.Choice(options, values[id], func(value string) { set(id, value) })
	}
	return section(w.T("Limits"), "", look.Card(
		look.Setting(w.T("Longest command"), w.T("A command that an agent waits for is stopped after this time."), period(api.RunDeadline, "1m", "5m", "10m", "30m", "1h")),
		look.Setting(w.T("Longest job"), w.T("A job, such as a development server, is stopped after this time."), period(api.JobDeadline, "1h", "4h", "8h", "1d", "7d")),
		look.Setting(w.T("Keep history for"), w.T("Older activity and notifications are removed for good."), period(api.Retention, "7d", "30d", "90d", "365d")),
	))
}

// checkup shows what the doctor finds, each problem with its remedy.
func (w *window) checkup() look.Object {
	list := look.Column(0)
	wait := func() { look.Fill(list, look.Card(look.Note(w.T("Checking…")))) }
	wait()
	var findings *feed
	again := func() { wait(); findings.reload() }
	findings = followList(w, api.Doctor, func(api.Revisions) uint64 { return 0 }, func(found []api.Finding) {
		rows := make([]look.Object, len(found))
		for i, finding := range found {
			icon := look.Icon(theme.ConfirmIcon(), look.Good)
			if !finding.OK {
				icon = look.Icon(theme.WarningIcon(), look.Caution)
			}
			setUp := look.Primary(w.T("Set up"), func() {
				request(w, api.SetupGNOME, api.None{}, func(api.None) {
					again()
					w.alert(w.T("The GNOME extension is installed"), w.T("Log out and in again for it to start."))
				})
			})
			rows[i] = look.Row(12, icon, look.Grow(look.Column(2,
				look.Paragraph(w.Facility(finding.ID)).Bold(),
				look.Note(w.Known(finding.Detail)),
				look.When(finding.Remedy != "", look.Note(w.Known(finding.Remedy)).Tint(look.Caution)),
			)), look.When(finding.SetupGNOME, setUp))
		}
		look.Fill(list, look.Card(rows...))
	})
	return look.Column(8, look.Row(8, look.Grow(look.Heading(w.T("What works on this computer"))), look.Button(w.T("Check again"), again)), list)
}

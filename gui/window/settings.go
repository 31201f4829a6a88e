package window

import (
	"context"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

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
		look.Switch(w.Setting(api.Autostart), w.T("Deskhand waits in the tray, ready for your agents."), values[api.Autostart] == "on", func(on bool) {
			set(api.Autostart, map[bool]string{true: "on", false: "off"}[on])
		}),
		look.Setting(w.Setting(api.Language), "", look.Choice(languages, values[api.Language], func(language string) { set(api.Language, language) })),
		look.Setting(w.Setting(api.Port), w.T("Agents reach Deskhand at %s, from this computer only. A new port applies at the next start.", w.status.URL),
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
		look.Setting(w.Setting(api.RunDeadline), w.T("A command that an agent waits for is stopped after this time."), period(api.RunDeadline, "1m", "5m", "10m", "30m", "1h")),
		look.Setting(w.Setting(api.JobDeadline), w.T("A job, such as a development server, is stopped after this time."), period(api.JobDeadline, "1h", "4h", "8h", "1d", "7d")),
		look.Setting(w.Setting(api.Retention), w.T("Older activity and notifications are removed for good."), period(api.Retention, "7d", "30d", "90d", "365d")),
	))
}

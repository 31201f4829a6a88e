package window

import (
	"maps"
	"strings"
	"time"

	"fyne.io/fyne/v2/theme"

	"deskhand/core/api"
	"deskhand/core/export"
	"deskhand/core/text"
	"deskhand/gui/look"
)

// notifications is the screen of what agents told the owner. Seeing it reads them, but their marks stay until it is left.
func (w *window) notifications() look.Object {
	unread := map[int64]bool{}
	l := &listing[api.Notification]{
		op: api.ListNotifications, revision: notificationsRevision, open: w.notificationDetail,
		newRow: func() (look.Object, func(api.Notification)) { return w.notificationRow(unread) },
		empty:  look.Empty(theme.MailComposeIcon(), w.T("No notifications"), w.T("What agents tell you is kept here, also when you were away or had muted them."), nil),
		loaded: func(query api.Query, page []api.Notification) {
			if query.Agent != "" || query.Search != "" || len(page) == 0 || page[0].Read {
				return
			}
			marked := maps.Clone(unread)
			clear(unread)
			for _, notification := range page {
				unread[notification.ID] = marked[notification.ID] || !notification.Read
			}
			request(w, api.MarkRead, page[0].ID, nil)
		},
	}
	body := l.view(w, "")
	return fixedPage(header(w.T("Notifications"), w.T("Messages that agents sent to your desktop."),
		look.Button(w.T("Mute…"), func() { request(w, api.ListAgents, api.None{}, w.muting) }),
		look.Button(w.T("Export…"), func() { w.export(w.T("Export notifications"), "notifications", export.Notifications, l.query) }),
		look.Button(w.T("Clear…"), func() {
			w.confirm(w.T("Clear all notifications?"), w.T("They are removed for good, also those that the filters hide."), w.T("Clear notifications"),
				func() { request(w, api.ClearNotifications, api.Query{}, func(api.Cleared) { l.toNewest() }) })
		}),
	), body)
}

func (w *window) notificationRow(unread map[int64]bool) (look.Object, func(api.Notification)) {
	dot, title, body, source := look.Block("", 8, 8, 4), look.Line("").Bold(), look.Line("").Quiet(), look.Label("").Quiet()
	row := look.Row(12, dot, look.Grow(look.Column(1, title, body)), source)
	return look.Pad(12, 8, row), func(n api.Notification) {
		var fill look.Color
		if !n.Read || unread[n.ID] {
			fill = look.Accent
		}
		dot.Recolor(fill)
		title.Set(n.Title)
		body.Set(strings.Join(strings.Fields(n.Body), " "))
		source.Set(n.Agent + "  ·  " + w.Moment(n.SentAt, time.Now()))
		row.Layout.Layout(row.Objects, row.Size())
	}
}

func (w *window) notificationDetail(n api.Notification) {
	w.sheet(560, w.T("Notification from %s", n.Agent), look.Column(8,
		look.Card(look.Column(4, look.Paragraph(text.Visible(n.Title)).Bold(), look.When(n.Body != "", look.Paragraph(n.Body)))),
		look.Note(n.SentAt.Local().Format(time.DateTime)),
		look.When(!n.Shown, look.Note(w.T("This one was not shown on the desktop."))),
	), w.T("Close"), w.copyButton(strings.TrimSpace(n.Title+"\n"+n.Body)))
}

// muting offers a switch for each agent.
func (w *window) muting(agents []api.Agent) {
	rows := make([]look.Object, len(agents))
	for i, agent := range agents {
		row := look.Column(0)
		var draw func(api.Grant)
		draw = func(now api.Grant) {
			look.Fill(row, look.Switch(w.T("Mute %s", agent.Name), "", now.Agent.Muted, func(on bool) { w.editAgent(agent.Name, mute(on), draw) }))
		}
		draw(api.Grant{Agent: agent.Agent})
		rows[i] = row
	}
	w.sheet(narrowSheet, w.T("Mute agents"), look.Column(10,
		look.Paragraph(w.T("A muted agent's notifications do not pop up, and are still kept here.")),
		look.When(len(rows) > 0, look.Card(rows...)),
	), w.T("Close"))
}

package tray

import (
	"strings"

	"deskhand/assets"
	"deskhand/core/api"
	"deskhand/core/text"
	"deskhand/gui/words"
)

// How many lines of each kind the menu has room for.
const (
	noticeLines       = 3
	approvalLines     = 3
	notificationLines = 3
)

// The lines of the menu, from the top.
const (
	statusLine       = 0
	firstNotice      = statusLine + 1
	firstApproval    = firstNotice + noticeLines
	openLine         = firstApproval + approvalLines
	notificationHead = openLine + 1
	firstRecent      = notificationHead + 1
	pauseLine        = firstRecent + notificationLines
	resumeLine       = pauseLine + 1
	stopLine         = resumeLine + 1
	quitLine         = stopLine + 1
	lineCount        = quitLine + 1
)

// line is a line of the menu. With no label it is hidden.
type line struct {
	label    string
	disabled bool
}

// view is all that the tray shows. It can be compared, so that only a real change reaches the panel.
type view struct {
	icon  assets.TrayState
	lines [lineCount]line
}

// snapshot is all that the tray knows.
type snapshot struct {
	status        api.Status
	working       bool
	approvals     []api.Approval
	notifications []api.Notification
}

func (s snapshot) view(w words.Words) view {
	v := view{icon: s.icon()}
	v.lines[statusLine] = line{label: w.T("Deskhand: %s", w.State(s.status, s.working)), disabled: true}
	for i, notice := range first(s.status.Notices, noticeLines) {
		v.lines[firstNotice+i].label = w.Notice(notice)
	}
	for i, approval := range first(s.approvals, approvalLines) {
		v.lines[firstApproval+i].label = brief(w.T("%s asks to run %s", approval.Agent, words.Command(approval.Command, approval.Args)))
	}
	v.lines[openLine].label = w.T("Open Deskhand")
	switch {
	case s.status.Unread > 0:
		v.lines[notificationHead].label = w.N(s.status.Unread, "%d unread notification", "%d unread notifications")
	case len(s.notifications) > 0:
		v.lines[notificationHead] = line{label: w.T("Recent notifications"), disabled: true}
	default:
		v.lines[notificationHead] = line{label: w.T("No notifications"), disabled: true}
	}
	for i, notification := range first(s.notifications, notificationLines) {
		v.lines[firstRecent+i].label = brief(notification.Agent + ": " + notification.Title)
	}
	// Two lines, so that a click meant to pause can never resume.
	if s.status.Paused {
		v.lines[resumeLine].label = w.T("Resume")
	} else {
		v.lines[pauseLine].label = w.T("Pause")
	}
	v.lines[stopLine] = line{label: w.T("Stop all"), disabled: !s.working && s.status.Leftovers == 0}
	switch {
	case !s.working:
		v.lines[quitLine].label = w.T("Quit")
	case hasNoWindow(s.status):
		v.lines[quitLine].label = w.T("Stop what is running and quit")
	default:
		v.lines[quitLine].label = w.T("Quit…")
	}
	return v
}

func (s snapshot) icon() assets.TrayState {
	switch {
	case s.status.Paused && s.status.Approvals == 0:
		return assets.Paused
	case s.status.Approvals > 0 || len(s.status.Notices) > 0:
		return assets.Attention
	case s.working:
		return assets.Working
	}
	return assets.Idle
}

func hasNoWindow(status api.Status) bool {
	for _, notice := range status.Notices {
		if notice.Kind == api.NoWindow {
			return true
		}
	}
	return false
}

// problemView is the tray of an app whose engine did not start.
func problemView(w words.Words, problem string) view {
	v := view{icon: assets.Attention}
	v.lines[statusLine] = line{label: w.T("Deskhand could not start"), disabled: true}
	for i, sentence := range strings.SplitAfterN(problem, ". ", noticeLines) {
		v.lines[firstNotice+i] = line{label: text.Visible(sentence), disabled: true}
	}
	v.lines[quitLine].label = w.T("Quit")
	return v
}

func first[T any](items []T, count int) []T { return items[:min(len(items), count)] }

// brief fits an agent's text into a line of the menu.
func brief(label string) string {
	const most = 56
	if runes := []rune(text.Visible(text.Shorten(label, 1024))); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text.Visible(label)
}

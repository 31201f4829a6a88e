package window

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"deskhand/core/api"
	"deskhand/core/connect"
	"deskhand/core/text"
	"deskhand/gui/look"
)

// The widths of sheets.
const (
	narrowSheet = 460
	wideSheet   = 720
)

// sheet opens a sheet whose first button, at the left of the others, closes it.
func (w *window) sheet(width float32, title string, body look.Object, dismiss string, buttons ...look.Object) *look.Sheet {
	var sheet *look.Sheet
	buttons = append([]look.Object{look.Spring(), look.Button(dismiss, func() { sheet.Close() })}, buttons...)
	sheet = look.ShowSheet(w.frame.Canvas(), width, title, body, buttons...)
	return sheet
}

func (w *window) closeSheets() {
	for _, overlay := range slices.Backward(slices.Clone(w.frame.Canvas().Overlays().List())) {
		if sheet, ok := overlay.(*look.Sheet); ok {
			sheet.Close()
		} else {
			overlay.Hide()
		}
	}
}

// alert says something that the owner must not miss.
func (w *window) alert(title, message string) {
	w.sheet(narrowSheet, title, look.Paragraph(message), w.T("OK"))
}

func (w *window) fail(err error) { w.alert(w.T("That did not work"), err.Error()) }

// report shows the part of any answer that must be shown.
func (w *window) report(answer any) {
	switch answer := answer.(type) {
	case connect.Result:
		w.report(answer.Grant)
	case api.Grant:
		w.report(answer.Ack)
	case api.Ack:
		if answer.Warning != "" {
			w.alert(w.T("Done, with a warning"), answer.Warning)
		}
	case api.Stopped:
		if len(answer.Survivors) > 0 {
			w.alert(w.T("Some programs could not be stopped"), w.T("These are still running, and need more rights to end: %s", w.Processes(answer.Survivors)))
		}
	}
}

// confirm asks before something that cannot be undone.
func (w *window) confirm(question, consequence, verb string, do func()) *look.Sheet {
	var sheet *look.Sheet
	sheet = w.sheet(narrowSheet, question, look.Paragraph(consequence), w.T("Cancel"), look.Danger(verb, func() {
		sheet.Close()
		do()
	}))
	return sheet
}

// tell says for a moment that something small was done.
func (w *window) tell(message string) {
	if !w.online {
		return
	}
	toast, shown := w.toast, look.Pad(0, 20, look.NewBox(look.Ink, 8, look.Pad(16, 8, look.Label(message).Tint(look.Page))))
	look.Fill(toast, look.Spring(), shown, look.Spring())
	time.AfterFunc(3*time.Second, func() {
		fyne.Do(func() {
			if slices.Contains(toast.Objects, look.Object(shown)) {
				look.Fill(toast)
			}
		})
	})
}

func (w *window) copy(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	w.tell(w.T("Copied"))
}

// quit ends the engine and the window, and asks first if that would end work.
func (w *window) quit() { request(w, api.GetStatus, api.None{}, w.quitAt) }

func (w *window) quitAt(now api.Status) {
	end := func() { request(w, api.Quit, api.None{}, w.afterQuit) }
	switch busy := now.Calls + now.Jobs; {
	case w.quitting != nil:
	case busy == 0:
		end()
	default:
		w.quitting = w.confirm(w.T("Quit Deskhand?"),
			w.N(busy, "%d call or job is still running. Quitting stops it.", "%d calls or jobs are still running. Quitting stops them."),
			w.T("Stop and quit"), end)
		w.quitting.OnClose = func() { w.quitting = nil }
	}
}

func (w *window) afterQuit(left []api.Job) {
	var processes []api.Process
	for _, job := range left {
		processes = append(processes, job.Leftovers...)
	}
	if len(processes) == 0 {
		w.frame.Close()
		return
	}
	w.disconnected()
	w.sheet(narrowSheet, w.T("Deskhand has quit, and left these programs running"), look.Paragraph(w.Processes(processes)), w.T("OK")).OnClose = w.frame.Close
}

// copyButton copies text as it is shown, so that it cannot act where it is pasted either.
func (w *window) copyButton(shown string) look.Object {
	return look.Button(w.T("Copy"), func() { w.copy(text.VisibleLines(shown)) })
}

package window

import (
	"slices"

	"fyne.io/fyne/v2/theme"

	"deskhand/core/api"
	"deskhand/gui/look"
)

// checkup shows all that the doctor finds, each problem with its remedy.
func (w *window) checkup() look.Object {
	list := look.Column(0)
	wait := func() { look.Fill(list, look.Card(look.Note(w.T("Checking…")))) }
	wait()
	findings := w.examine(func(api.Finding) bool { return true }, func(rows []look.Object) { look.Fill(list, look.Card(rows...)) })
	again := look.Button(w.T("Check again"), func() { wait(); findings.reload() })
	return look.Column(8, look.Row(8, look.Grow(look.Heading(w.T("What works on this computer"))), again), list)
}

// obstacles shows what keeps an agent from using apps, links and notifications here, if anything does.
func (w *window) obstacles() look.Object {
	list := look.Column(0)
	inTheWay := func(f api.Finding) bool {
		return !f.OK && slices.Contains([]string{"windows", "installed", "links", "notifications"}, f.ID)
	}
	w.examine(inTheWay, func(rows []look.Object) {
		look.Fill(list, look.When(len(rows) > 0, section(w.T("What does not work yet"), "", look.Card(rows...))))
	})
	return list
}

// examine asks the doctor, and shows a row for each finding that is wanted.
func (w *window) examine(wanted func(api.Finding) bool, show func(rows []look.Object)) *feed {
	var findings *feed
	findings = followList(w, api.Doctor, func(api.Revisions) uint64 { return 0 }, func(found []api.Finding) {
		var rows []look.Object
		for _, finding := range found {
			if wanted(finding) {
				rows = append(rows, w.findingRow(finding, findings.reload))
			}
		}
		show(rows)
	})
	return findings
}

func (w *window) findingRow(finding api.Finding, mended func()) look.Object {
	name := look.Paragraph(w.Facility(finding.ID)).Bold()
	if finding.OK {
		return look.Row(12, look.Icon(theme.ConfirmIcon(), look.Good), look.Grow(name), look.Label(w.T("Works")).Quiet())
	}
	remedy, setUp := w.Known(finding.Remedy), look.Object(nil)
	if finding.SetupGNOME {
		remedy = w.T("Press Set up, then log out and in again.")
		setUp = look.Primary(w.T("Set up"), func() {
			request(w, api.SetupGNOME, api.None{}, func(api.None) {
				mended()
				w.alert(w.T("The GNOME extension is installed"), w.T("Log out and in again for it to start."))
			})
		})
	}
	return look.Row(12, look.Icon(theme.WarningIcon(), look.Caution),
		look.Grow(look.Column(2, name, look.Note(w.Known(finding.Detail)), look.When(remedy != "", look.Note(remedy).Tint(look.Caution)))), setUp)
}

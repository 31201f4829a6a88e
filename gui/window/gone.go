package window

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"deskhand/gui/look"
	"deskhand/gui/screen"
	"deskhand/platform/self"
)

// disconnected replaces all that the window said, which is no longer known to be true.
func (w *window) disconnected() {
	w.online = false
	w.page.end()
	w.closeSheets()
	w.showAlone(w.T("Deskhand is not running"),
		look.Paragraph(w.T("Agents cannot act on this computer until it is started again. Your agents and their activity are kept.")).Tint(look.Muted).Aligned(fyne.TextAlignCenter),
		look.Button(w.T("Close"), w.frame.Close), look.Primary(w.T("Start Deskhand"), w.startEngine))
}

func (w *window) startEngine() {
	program, err := os.Executable()
	if err != nil {
		w.fail(err)
		return
	}
	cmd := exec.Command(program, "--background")
	// The variable that named this window's class must not name the windows of the apps that agents open.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, screen.ClassVariable+"=") })
	self.Detach(cmd)
	if err := cmd.Start(); err != nil {
		w.fail(err)
		return
	}
	go func() { _ = cmd.Wait() }() // It shows its own problems.
}

// showProblem tells why the engine did not start.
func (w *window) showProblem(problem string) {
	w.showAlone(w.T("Deskhand could not start"),
		look.Column(12,
			look.Paragraph(w.T("No agent can act until this is put right. Then start Deskhand again.")).Tint(look.Muted).Aligned(fyne.TextAlignCenter),
			look.Card(look.Paragraph(problem)),
		),
		look.Button(w.T("Copy"), func() { w.copy(problem) }), look.Primary(w.T("Quit"), w.frame.Close))
}

// showAlone fills the window with one message.
func (w *window) showAlone(title string, body, other, next look.Object) {
	w.frame.SetContent(look.Wide(600, look.Narrow(540, look.Column(16,
		look.Spring(),
		look.Row(0, look.Spring(), logo(56), look.Spring()),
		look.Title(title).Aligned(fyne.TextAlignCenter),
		body,
		look.Row(8, look.Spring(), other, next, look.Spring()),
		look.Spring(),
	))))
}

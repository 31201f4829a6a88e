package window

import (
	"reflect"

	"deskhand/core/api"
	"deskhand/gui/look"
	"deskhand/gui/screen"
)

// bannerState is all that the banners say. They stand below the page, so that none moves a button under the pointer.
type bannerState struct {
	paused, noTray bool
	approvals      int
	notices        []api.Notice
}

func (w *window) drawBanners() {
	state := bannerState{paused: w.status.Paused, noTray: w.noTray}
	if w.current != screen.Running {
		state.approvals = w.status.Approvals
	}
	for _, notice := range w.status.Notices {
		if notice.Kind != api.NoWindow && !w.dismissed[notice] {
			state.notices = append(state.notices, notice)
		}
	}
	if !w.online || reflect.DeepEqual(state, w.shownBanners) {
		return
	}
	w.shownBanners = state
	var banners []look.Object
	for _, notice := range state.notices {
		banners = append(banners, look.Callout(look.Caution, w.Notice(notice), w.Advice(notice, w.status),
			look.Button(w.T("Hide"), func() { w.dismissed[notice] = true; w.drawBanners() })))
	}
	if state.noTray {
		banners = append(banners, look.Callout(look.Accent, w.T("This desktop shows no tray icons"),
			w.T("Deskhand keeps running when you close this window. Start it again to come back, or use Quit to end it."),
			look.Button(w.T("Hide"), func() { w.noTray = false; w.drawBanners() })))
	}
	if state.paused {
		banners = append(banners, look.Callout(look.Caution, w.T("Deskhand is paused, and refuses every new call"), ""))
	}
	if state.approvals > 0 {
		banners = append(banners, look.Callout(look.Caution, w.N(state.approvals, "%d command is waiting for your answer", "%d commands are waiting for your answer"), "",
			look.Button(w.T("Review"), func() { w.open(screen.Running) })))
	}
	look.Fill(w.banners, look.When(len(banners) > 0, look.Narrow(pageWidth, look.Pad(pageMargin, 10, look.Column(8, banners...)))))
}

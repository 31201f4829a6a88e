//go:build !linux

package tray

import (
	"fyne.io/systray"

	"deskhand"
)

// run shows the icon until done is closed. It calls exit when that happens, or when the session ends.
func run(done <-chan struct{}, draw, exit func()) {
	prepare(deskhand.App().Name)
	systray.Run(func() {
		go draw()
		go func() {
			<-done
			systray.Quit()
		}()
	}, exit)
}

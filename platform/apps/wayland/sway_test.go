//go:build wide && linux

package wayland_test

import (
	"io"
	"net"
	"path/filepath"
	"testing"

	"deskhand/platform/proc"
	"deskhand/test/desktop"
)

func TestWideSwayGivesThePIDsOfWindowsThatChangeWhileItIsAsked(t *testing.T) {
	d := desktop.Sway(t)
	app := d.OpenWindows(appID, "one", "two")
	listed(t, d, connect(t, d.Env), 2)

	// This stands in front of sway's socket, and moves the focus before it passes on the first question.
	relay, err := net.Listen("unix", filepath.Join(d.Dir, "relay"))
	if err != nil {
		t.Fatal(err)
	}
	defer relay.Close()
	go func() {
		for first := true; ; first = false {
			asker, err := relay.Accept()
			if err != nil {
				return
			}
			if first {
				d.Output("swaymsg", "focus", "left")
			}
			if sway, err := net.Dial("unix", d.Getenv("SWAYSOCK")); err == nil {
				go io.Copy(asker, sway) //nolint:errcheck // The list shows a failure.
				_, _ = io.Copy(sway, asker)
				sway.Close()
			}
			asker.Close()
		}
	}()

	env := proc.Setenv(d.Env(), "SWAYSOCK", relay.Addr().String())
	list, err := connect(t, func() []string { return env }).List(t.Context())
	if err != nil || len(list) != 2 || list[0].PID != app.PID || list[1].PID != app.PID {
		t.Errorf("got %+v, %v from process %d", list, err, app.PID)
	}
}

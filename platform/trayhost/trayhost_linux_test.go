package trayhost_test

import (
	"errors"
	"testing"

	"deskhand/platform"
	"deskhand/platform/trayhost"
	"deskhand/test/desktop"
)

func TestCheckFollowsThePanel(t *testing.T) {
	d := desktop.X11(t, desktop.WithoutPanel, desktop.WithoutNotifications, desktop.WithoutWindowManager)
	for what, env := range map[string][]string{"no panel": d.Env(), "no bus": nil} {
		_, err := trayhost.Check(t.Context(), env)
		if unavailable, ok := errors.AsType[*platform.UnavailableError](err); !ok || unavailable.Remedy == "" {
			t.Errorf("with %s: got %v, want a reason and a remedy", what, err)
		}
	}
	came := make(chan error)
	go func() { came <- trayhost.Wait(t.Context(), d.Env()) }()
	d.StartPanel()
	if err := <-came; err != nil {
		t.Errorf("waiting for the panel: %v", err)
	}
	if detail, err := trayhost.Check(t.Context(), d.Env()); err != nil || detail == "" {
		t.Errorf("with a panel: got %q, %v", detail, err)
	}
}

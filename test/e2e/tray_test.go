//go:build linux

package e2e_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

func TestTrayFollowsTheEngineAndAsksBeforeItQuits(t *testing.T) {
	t.Parallel()
	k := deskWithAgent(t, "--allow", "shell")
	k.awaitIcon(idleIcon)
	k.awaitMenu("Deskhand: Ready", "Open Deskhand", "No notifications", "Pause", "Stop all", "Quit")

	k.choose("Pause")
	k.awaitIcon(pausedIcon)
	_ = k.agent.Fail("agent.info", nil, action.Paused)
	k.desktop.StopPanel()
	k.choose("Resume")
	k.desktop.StartPanel()
	k.awaitIcon(idleIcon)

	answer, pid := k.sleeper(t.Context(), k.agent, "first")
	k.awaitIcon(workingIcon)
	k.awaitMenu("Deskhand: Working", "Open Deskhand", "No notifications", "Pause", "Stop all", "Quit…")
	k.choose("Stop all")
	k.ends(answer, action.Cancelled)
	k.awaitEnd("the command", pid)
	k.awaitIcon(idleIcon)
	if _, open := k.desktop.FindWindow("Deskhand"); open {
		t.Error("a window opened, though the app started in the background")
	}

	_, pid = k.sleeper(t.Context(), k.agent, "second")
	k.awaitIcon(workingIcon)
	k.quitOnThePanel()
	k.See("Quit Deskhand?")
	k.Click("Cancel")
	k.SeeNo("Quit Deskhand?")

	// An upgrade asks for a restart.
	k.must(os.Rename(k.WriteFile("next", "#!/bin/sh\n"), k.Tray()))
	k.awaitIcon(attentionIcon)
	k.awaitMenu("Deskhand: Working", "Restart Deskhand to use the new version", "Open Deskhand", "No notifications", "Pause", "Stop all", "Quit…")
	k.See("Restart Deskhand to use the new version")
	if !k.runs(pid) {
		t.Fatal("the command ended without a yes")
	}

	window := k.windowInFront()
	k.choose("Quit…")
	k.Click("Stop and quit")
	k.WaitFor("the app to end", k.engine.Ended)
	k.awaitEnd("the command", pid)
	k.awaitEnd("the window", window.PID)
	k.awaitIcon(trayIcon{})
}

func TestTrayAndWindowOutliveEachOther(t *testing.T) {
	t.Parallel()
	k := newDesk(t, desktop.WithoutPanel, desktop.WithoutNotifications)
	k.engine = k.StartTray("--background")
	k.agent = k.AddAgent("helper", "--allow", "shell", "--folder", k.Work)
	k.MustRun("config", "set", "port", "0")

	// With no tray the window opens, until a panel comes.
	k.See("This desktop shows no tray icons")
	k.desktop.StartPanel()
	k.awaitIcon(idleIcon)
	k.SeeNo("This desktop shows no tray icons")

	first := k.windowInFront()
	k.desktop.Output("xdotool", "windowminimize", "--sync", first.ID)
	if raised := k.startAgain(); raised.PID != first.PID {
		t.Errorf("a second start showed %+v, and not %+v", raised, first)
	}

	_, pid := k.sleeper(t.Context(), k.agent, "call")
	k.must(syscall.Kill(first.PID, syscall.SIGKILL))
	k.WaitFor("the window to go", func() bool { _, open := k.desktop.FindWindow("Deskhand"); return !open })
	k.agent.Must("agent.info", nil)
	k.choose("Open Deskhand")
	window := k.windowInFront()
	if k.See("helper"); !k.runs(pid) {
		t.Error("the command ended with the window")
	}

	k.engine.Kill()
	k.See("Deskhand is not running")
	k.Click("Start Deskhand")
	k.See("helper")
	k.awaitIcon(idleIcon)
	again := rig.JSON[api.Status](k.Rig, "status").PID
	k.ClickLast("Quit")
	k.awaitEnd("the new engine", again)
	k.awaitEnd("the window", window.PID)
}

func TestTrayShowsADamagedSettingsFile(t *testing.T) {
	t.Parallel()
	k := newDesk(t, desktop.WithoutNotifications)
	const damaged = `{"version": 1, "agents": [`
	k.must(os.MkdirAll(string(k.Data), 0o700))
	k.must(os.WriteFile(k.Data.Settings(), []byte(damaged), 0o600))
	cmd := k.desktop.Command(k.Tray(), "--port", "0")
	cmd.Env = k.Env
	app := k.desktop.StartCommand(cmd)

	k.See("Deskhand could not start")
	k.awaitIcon(attentionIcon)
	k.Click("Copy")
	k.SeeCopied(k.Data.Settings() + " is damaged")
	if served := k.Run("status"); served.Code == 0 {
		t.Errorf("something is served: %+v", served)
	}
	k.Click("Quit")
	k.awaitEnd("the app", app.PID)
	if left, _ := os.ReadFile(k.Data.Settings()); string(left) != damaged {
		t.Errorf("the file became %q", left)
	}
}

func TestTrayWithoutOpenGLRunsOnAndSaysSo(t *testing.T) {
	t.Parallel()
	d := desktop.X11(t, desktop.WithoutPanel, desktop.WithoutNotifications)
	d.RestartServer("-extension", "GLX")
	d.StartPanel()
	k := deskAt(t, d)
	k.engine = k.StartTray()
	k.agent = k.AddAgent("helper", "--allow", "shell", "--folder", k.Work)
	k.awaitIcon(attentionIcon)
	k.says(faultsNotice(k.Rig, api.NoWindow), "OpenGL", "`deskhand` command")

	// There is no window to ask in, so the line says what it does.
	_, pid := k.sleeper(t.Context(), k.agent, "call")
	k.awaitMenu("Deskhand: Working", "The window cannot open", "Open Deskhand", "No notifications", "Pause", "Stop all", "Stop what is running and quit")
	k.choose("Stop what is running and quit")
	k.WaitFor("the app to end", k.engine.Ended)
	k.awaitEnd("the command", pid)
}

func TestTrayWithoutADisplayPointsToServe(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	if said, err := r.Command(r.Tray(), "--port", "0").CombinedOutput(); err == nil || !strings.Contains(string(said), "deskhand serve") {
		t.Errorf("got %v: %s", err, said)
	}
}

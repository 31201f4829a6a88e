//go:build linux

package e2e_test

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"deskhand/core/policy"
	"deskhand/test/desktop"
	"deskhand/test/rig"
	"deskhand/test/sight"
)

// desk is a site whose owner sits in front of a desktop. Nothing runs on it at first.
type desk struct {
	*site
	*sight.Owner
	desktop *desktop.Xorg
}

func newDesk(t *testing.T, options ...desktop.Option) *desk {
	t.Helper()
	return deskAt(t, desktop.X11(t, options...))
}

func deskAt(t *testing.T, d *desktop.Xorg) *desk {
	t.Helper()
	return &desk{site: &site{Rig: rig.New(t, d.Env()...), t: t}, Owner: sight.At(t, d), desktop: d}
}

// deskWithAgent has the tray app running with no window, and the agent helper. No notification can come to cover a button.
func deskWithAgent(t *testing.T, grants ...string) *desk {
	t.Helper()
	k := newDesk(t, desktop.WithoutNotifications)
	k.engine = k.StartTray("--background")
	k.agent = k.AddAgent("helper", append(grants, "--folder", k.Work)...)
	return k
}

// startAgain starts the tray app a second time, which must end at once and leave a window in front.
func (k *desk) startAgain() desktop.Window {
	k.t.Helper()
	if said, err := k.Command(k.Tray()).CombinedOutput(); err != nil {
		k.t.Fatalf("the second start: %v\n%s", err, said)
	}
	return k.windowInFront()
}

func (k *desk) windowInFront() (window desktop.Window) {
	k.t.Helper()
	k.WaitFor("the window to be in front", func() bool {
		windows := k.desktop.Windows()
		i := slices.IndexFunc(windows, func(w desktop.Window) bool { return w.Title == "Deskhand" && w.Active })
		if i >= 0 {
			window = windows[i]
		}
		return i >= 0
	})
	return window
}

func (k *desk) awaitEnd(what string, pid int) {
	k.t.Helper()
	k.WaitFor(what+" to end", func() bool { return !k.runs(pid) })
}

// goTo clicks an entry of the sidebar, which stands left of a title that says the same.
func (k *desk) goTo(screen string) {
	k.t.Helper()
	k.ClickAt(slices.MinFunc(k.See(screen), func(a, b image.Point) int { return a.X - b.X }))
}

// fill types into the field that shows the text, and presses Enter.
func (k *desk) fill(field, text string) {
	k.t.Helper()
	k.Click(field)
	k.windowInFront()
	k.Type(text)
	k.Press("Return")
}

// pickFolder makes a folder in the home folder, opens the picker with a button, and picks it there.
func (k *desk) pickFolder(button, name, verb string) (path string) {
	k.t.Helper()
	path = filepath.Join(k.Home, name)
	k.must(os.MkdirAll(path, 0o700))
	k.Click(button)
	k.Click("Home")
	k.Click(name)
	k.WaitFor("the picker to enter "+name, func() bool { return len(k.Find(name)) > 1 })
	k.ClickLast(verb)
	k.SeeNo(verb)
	return path
}

// savedSettings is settings.json, read without the program.
type savedSettings struct {
	Agents              []policy.Agent
	Paused              bool
	Port                int
	Language, Retention string
}

func (k *desk) awaitSaved(what string, holds func(savedSettings) bool) {
	k.t.Helper()
	k.WaitFor(what+" to be saved", func() bool {
		var saved savedSettings
		content, _ := os.ReadFile(k.Data.Settings())
		return json.Unmarshal(content, &saved, json.MatchCaseInsensitiveNames(true)) == nil && holds(saved)
	})
}

// awaitAgent is awaitSaved for the only agent.
func (k *desk) awaitAgent(what string, holds func(policy.Agent) bool) {
	k.t.Helper()
	k.awaitSaved(what, func(s savedSettings) bool { return len(s.Agents) == 1 && holds(s.Agents[0]) })
}

// quit presses Quit in the window of an idle app, which must end both.
func (k *desk) quit() {
	k.t.Helper()
	window := k.windowInFront()
	k.ClickLast("Quit")
	k.WaitFor("the app to end", k.engine.Ended)
	k.awaitEnd("the window", window.PID)
}

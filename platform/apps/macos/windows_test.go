package macos

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"howett.net/plist"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
)

// mac stands in for AppKit, and records what it is asked.
type mac struct {
	running   []Process
	surfaces  []map[string]any
	languages []string
	refuses   bool
	asked     []string
}

func (m *mac) Running() ([]Process, error) { return m.running, nil }
func (m *mac) Languages() []string         { return m.languages }
func (m *mac) Follow(int) <-chan error     { return make(chan error) }
func (m *mac) Activate(pid int) bool       { return m.ask([]any{"activate", pid}) }
func (m *mac) Terminate(pid int) bool      { return m.ask([]any{"terminate", pid}) }

func (m *mac) ask(what []any) bool {
	m.asked = append(m.asked, fmt.Sprintf("%v", what))
	return !m.refuses
}

func (m *mac) Open(_ context.Context, bundle string, env []string) (int, error) {
	if !m.ask([]any{"open", bundle, env}) {
		return 0, errors.New("refused")
	}
	return 77, nil
}

func (m *mac) WindowList() ([]byte, error) {
	if m.surfaces == nil {
		return nil, nil
	}
	return plist.Marshal(m.surfaces, plist.BinaryFormat)
}

func onScreen(number, pid, layer int, alpha any, title string) map[string]any {
	s := map[string]any{
		"kCGWindowNumber": number, "kCGWindowOwnerPID": pid, "kCGWindowLayer": layer, "kCGWindowAlpha": alpha,
		"kCGWindowBounds": map[string]any{"X": -5, "Width": 640.5}, "kCGWindowIsOnscreen": true,
	}
	if title != "" {
		s["kCGWindowName"] = title
	}
	return s
}

func busyMac(t *testing.T) (*mac, adapter.Windows, map[string]adapter.Window) {
	t.Helper()
	m := &mac{
		running: []Process{
			{PID: 1, Name: "Finder", BundleID: "com.apple.finder", Bundle: "/System/Library/CoreServices/Finder.app"},
			{PID: 2, Name: "文字編輯", BundleID: "com.apple.TextEdit", Bundle: "/System/Applications/TextEdit.app", Active: true},
			{PID: 3, Name: "Dock", Bundle: "/System/Library/CoreServices/Dock.app", Policy: InMenuBar},
			{PID: 4, Name: "Sync", BundleID: "example.sync", Bundle: "/Applications/Sync.app", Policy: InMenuBar},
			{PID: 5, Name: "Helper", Bundle: "/Applications/Sync.app/Contents/Helper.app", Policy: InMenuBar},
			{PID: 6, Name: "python", Executable: "/usr/local/bin/python"},
			{PID: -1, Name: "No process"},
		},
		surfaces: []map[string]any{
			onScreen(10, 2, 25, 1.0, "a menu"), onScreen(11, 2, 0, 0.0, "clear"), onScreen(12, 2, 0, 1, "doc 1"),
			onScreen(13, 1, 0, float32(1), ""), onScreen(14, 2, 0, 0.5, "doc 10"), onScreen(15, 3, 0, 1.0, ""),
			onScreen(16, 1, -2147483603, 1.0, "icons"),
		},
	}
	desktop, _ := New(m, func() []string { return []string{"A=1"} })
	list, err := desktop.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]adapter.Window{}
	for _, w := range list {
		byID[w.ID] = w
	}
	return m, desktop, byID
}

func TestListHasWindowsAndThenApps(t *testing.T) {
	_, desktop, _ := busyMac(t)
	list, _ := desktop.List(t.Context())
	var got []string
	for _, w := range list {
		got = append(got, fmt.Sprintf("%s %q %s active=%t whole=%t shell=%t", w.ID, w.Title, w.AppID, w.Active, w.WholeApp, w.Shell))
	}
	if diff := cmp.Diff([]string{
		`12 "doc 1" com.apple.TextEdit active=true whole=false shell=false`,
		`13 "" com.apple.finder active=false whole=false shell=false`,
		`14 "doc 10" com.apple.TextEdit active=false whole=false shell=false`,
		`app-1 "Finder" com.apple.finder active=false whole=true shell=true`,
		`app-2 "文字編輯" com.apple.TextEdit active=true whole=true shell=false`,
		`app-4 "Sync" example.sync active=false whole=true shell=false`,
		`app-6 "python" python active=false whole=true shell=false`,
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNoSessionIsNoEmptyList(t *testing.T) {
	desktop, _ := New(&mac{}, nil)
	if _, err := desktop.List(t.Context()); !errors.As(err, new(*adapter.NoDisplayError)) {
		t.Errorf("got %v", err)
	}
}

func TestRequests(t *testing.T) {
	activateTextEdit := []string{"[activate 2]", "[open /System/Applications/TextEdit.app [A=1]]"}
	for name, c := range map[string]struct {
		request     func(adapter.Windows, context.Context, adapter.Window) error
		id          string
		also        []Process
		asked       []string
		unavailable bool
	}{
		"activate an app":             {request: adapter.Windows.Activate, id: "app-2", asked: activateTextEdit},
		"activate its front window":   {request: adapter.Windows.Activate, id: "12", asked: activateTextEdit},
		"activate a window behind it": {request: adapter.Windows.Activate, id: "14", unavailable: true},
		"activate a bare program":     {request: adapter.Windows.Activate, id: "app-6", asked: []string{"[activate 6]"}},
		"activate one of two copies": {
			request: adapter.Windows.Activate, id: "app-2", asked: []string{"[activate 2]"},
			also: []Process{{PID: 9, BundleID: "com.apple.TextEdit"}},
		},
		"close an app":                        {request: adapter.Windows.Close, id: "app-2", asked: []string{"[terminate 2]"}},
		"closing a window never quits an app": {request: adapter.Windows.Close, id: "12", unavailable: true},
	} {
		t.Run(name, func(t *testing.T) {
			m, desktop, byID := busyMac(t)
			m.running = append(m.running, c.also...)
			err := c.request(desktop, t.Context(), byID[c.id])
			if errors.As(err, new(*platform.UnavailableError)) != c.unavailable || (err != nil) != c.unavailable {
				t.Errorf("got %v", err)
			}
			if diff := cmp.Diff(c.asked, m.asked); diff != "" {
				t.Error(diff)
			}
			m.refuses = true
			if c.request(desktop, t.Context(), byID[c.id]) == nil {
				t.Error("a refusal was a success")
			}
		})
	}
}

func TestActivatingAnAppThatQuitDoesNotStartIt(t *testing.T) {
	m, desktop, byID := busyMac(t)
	m.running = nil
	if err := desktop.Activate(t.Context(), byID["app-2"]); err == nil || m.asked != nil {
		t.Errorf("got %v, after %q", err, m.asked)
	}
}

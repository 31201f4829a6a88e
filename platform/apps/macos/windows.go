package macos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"howett.net/plist"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
)

// recheck is the pace of Watch. Without the Accessibility permission, macOS announces no window.
const recheck = 25 * time.Millisecond

// windows acts on whole apps, since acting on another app's window takes the Accessibility permission.
type windows struct {
	workspace Workspace
	env       func() []string
}

// surface is a window as the window server knows it, which a menu or a shadow is too.
type surface struct {
	Number int `plist:"kCGWindowNumber"`
	PID    int `plist:"kCGWindowOwnerPID"`
	Layer  int `plist:"kCGWindowLayer"`
	Alpha  any `plist:"kCGWindowAlpha"`
	// Title is there only if the owner lets Deskhand record the screen.
	Title string `plist:"kCGWindowName"`
}

func (s surface) isWindow() bool { return s.Layer == 0 && fmt.Sprint(s.Alpha) != "0" }

func (*windows) Name() string { return "macOS" }

func (d *windows) List(context.Context) ([]adapter.Window, error) {
	surfaces, err := d.surfaces()
	if err != nil {
		return nil, err
	}
	running, err := d.workspace.Running()
	if err != nil {
		return nil, err
	}
	var standIns []adapter.Window
	for _, p := range running {
		if p.isOwners() {
			standIns = append(standIns, p.standIn())
		}
	}
	var list []adapter.Window
	behind := map[int]bool{}
	for _, s := range surfaces {
		if i := slices.IndexFunc(standIns, ofProcess(s.PID)); i >= 0 && s.isWindow() {
			w := standIns[i]
			w.ID, w.Title, w.Active = strconv.Itoa(s.Number), s.Title, w.Active && !behind[s.PID]
			w.WholeApp, w.Shell = false, false
			list, behind[s.PID] = append(list, w), true
		}
	}
	return append(list, standIns...), nil
}

func (d *windows) surfaces() (surfaces []surface, err error) {
	data, err := d.workspace.WindowList()
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, &adapter.NoDisplayError{UnavailableError: platform.UnavailableError{
			Reason: "Deskhand runs as a daemon or over SSH, apart from its owner's desktop.",
			Remedy: "Start it from the desktop.",
		}}
	}
	if _, err := plist.Unmarshal(data, &surfaces); err != nil {
		return nil, fmt.Errorf("could not read the list of windows: %w", err)
	}
	return surfaces, nil
}

// isOwners leaves out the dozens of agents and helpers that macOS also counts as apps.
func (p Process) isOwners() bool {
	installed := strings.Contains(p.Bundle, "/Applications/") && !strings.Contains(p.Bundle, ".app/")
	return p.PID > 0 && (p.Policy == InDock || p.Policy == InMenuBar && installed)
}

func (p Process) standIn() adapter.Window {
	return adapter.Window{
		ID: "app-" + strconv.Itoa(p.PID), Title: p.Name, PID: p.PID, Active: p.Active, WholeApp: true,
		// The path tells two copies of an app apart.
		Keys:    slices.DeleteFunc([]string{p.Bundle, p.BundleID, p.Executable}, func(key string) bool { return key == "" }),
		AppName: p.Name, AppID: cmp.Or(p.BundleID, p.Name),
		Shell: p.BundleID == "com.apple.finder" || p.BundleID == "com.apple.dock",
	}
}

func ofProcess(pid int) func(adapter.Window) bool {
	return func(w adapter.Window) bool { return w.PID == pid }
}

func (d *windows) Activate(ctx context.Context, w adapter.Window) error {
	if !w.WholeApp {
		list, err := d.List(ctx)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(list, ofProcess(w.PID)); i >= 0 && list[i].ID != w.ID {
			return wholeAppsOnly("bring one window in front of its app's others")
		}
	}
	running, err := d.workspace.Running()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(running, func(p Process) bool { return p.PID == w.PID })
	if i < 0 {
		return errors.New("the app has quit")
	}
	app := running[i]
	sent := d.workspace.Activate(app.PID)
	// Since macOS 14 that request may be ignored, and it never restores a minimised window. Opening the bundle
	// does both, but picks for itself among several processes of one app.
	if app.BundleID != "" && app.Bundle != "" &&
		!slices.ContainsFunc(running, func(p Process) bool { return p.BundleID == app.BundleID && p.PID != app.PID }) {
		if _, err := d.workspace.Open(ctx, app.Bundle, d.env()); err == nil || !sent {
			return err
		}
	}
	if !sent {
		return errors.New("macOS refused the request")
	}
	return nil
}

func (d *windows) Close(_ context.Context, w adapter.Window) error {
	if !w.WholeApp {
		return wholeAppsOnly("close a single window")
	}
	if !d.workspace.Terminate(w.PID) {
		return errors.New("macOS refused the request")
	}
	return nil
}

func wholeAppsOnly(what string) error {
	return &platform.UnavailableError{Reason: "On macOS, Deskhand cannot " + what + ".", Remedy: "Pass app instead of windowId, for the whole app."}
}

func (*windows) Watch(ctx context.Context) (<-chan struct{}, error) {
	changed := make(chan struct{}, 1)
	go func() {
		for tick := time.Tick(recheck); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
	return changed, nil
}

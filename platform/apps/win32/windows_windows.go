package win32

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
)

// Windows is the running side of the desktop. Its zero value is ready for use.
type Windows struct {
	// names holds the name of each program seen, which would take a read of its file every time.
	names sync.Map
	// origins holds those of the last list, which were half of its questions to the system.
	origins atomic.Pointer[map[window]origin]
}

// Name implements adapter.Windows.
func (*Windows) Name() string { return "Windows" }

// List implements adapter.Windows.
func (d *Windows) List(ctx context.Context) ([]adapter.Window, error) {
	return onOneThread(ctx, func() ([]adapter.Window, error) {
		if !interactive() {
			return nil, &adapter.NoDisplayError{UnavailableError: platform.UnavailableError{
				Reason: "Deskhand runs as a service or over SSH, apart from its owner's desktop.",
				Remedy: "Start it from the desktop.",
			}}
		}
		defer enter(sharedApartment)()
		all, origins := d.switchable()
		// A dialog is not listed, and its focus counts for the window that owns it.
		front := window(windows.GetForegroundWindow())
		for front != 0 && !slices.Contains(all, front) {
			front = front.owner()
		}
		var list []adapter.Window
		processes, shell := map[uint32]process{}, window(windows.GetShellWindow())
		for _, w := range all {
			o := origins[w]
			if o.class == frameClass {
				o.pid = w.contentPID()
				o.process = inspect(o.pid)
			}
			processes[o.pid] = o.process
			described := d.describe(w, o.class, o.process)
			described.PID, described.Active = int(o.pid), w == front && !w.has(styleMinimised)
			described.Shell = described.Shell || w == shell
			// What closed while it was read would be listed as an app with no name.
			if w.visible() {
				list = append(list, described)
			}
		}
		separateNamesakes(list, processes)
		return list, nil
	})
}

// origin is what a window keeps for life.
type origin struct {
	class string
	pid   uint32
	process
}

// switchable returns the windows that Alt-Tab shows, on this virtual desktop or another, from front to back.
func (d *Windows) switchable() (all []window, origins map[window]origin) {
	origins = map[window]origin{}
	before := *cmp.Or(d.origins.Load(), &origins)
	for _, w := range topLevel() {
		if !w.standsAlone() {
			continue
		}
		o, known := before[w]
		if _, pid := w.ids(); !known || o.pid != pid {
			o = origin{class: w.class(), pid: pid, process: inspect(pid)}
		}
		origins[w] = o
		// A ghost is the system's picture of a hung window, and closing it offers to kill the app.
		if o.class != contentClass && o.class != "Ghost" && (!w.cloaked() || w.onAnotherDesktop()) {
			all = append(all, w)
		}
	}
	d.origins.Store(&origins)
	return all, origins
}

// separateNamesakes keeps two programs with one file name from passing for one app, and being closed together.
func separateNamesakes(list []adapter.Window, processes map[uint32]process) {
	program := func(w adapter.Window) string { return strings.ToLower(processes[uint32(w.PID)].program) }
	first, shared := map[string]string{}, map[string]bool{}
	for _, w := range list {
		if w.AppID != "" && w.AppID == stem(program(w)) {
			first[w.AppID] = cmp.Or(first[w.AppID], program(w))
			shared[w.AppID] = shared[w.AppID] || first[w.AppID] != program(w)
		}
	}
	for i, w := range list {
		if shared[w.AppID] {
			list[i].AppID = fmt.Sprintf("%s-%08x", w.AppID, crc32.ChecksumIEEE([]byte(program(w))))
		}
	}
}

func (d *Windows) describe(w window, class string, p process) adapter.Window {
	title, id := w.title(), w.appModelID()
	if class == "CabinetWClass" {
		// The shortcut to File Explorer names no program, only this.
		id = cmp.Or(id, "Microsoft.Windows.Explorer")
	}
	described := adapter.Window{
		ID:    fmt.Sprintf("%#x", uintptr(w)),
		Title: title,
		Shell: class == "Shell_TrayWnd" || class == "Shell_SecondaryTrayWnd",
	}
	if class == frameClass {
		// Store apps may share a program too, so only their ID tells them apart.
		described.Keys, described.AppName = present(id, p.packagedID), title
		return described
	}
	name, known := d.names.Load(p.program)
	if !known {
		name = programName(p.program)
		d.names.Store(p.program, name)
	}
	described.AppName = cmp.Or(name.(string), class)
	described.Keys = present(id, p.packagedID, p.program, described.AppName)
	described.AppID = cmp.Or(id, p.packagedID, strings.ToLower(stem(p.program)))
	return described
}

// present drops the empty and the repeated.
func present(texts ...string) (kept []string) {
	for _, text := range texts {
		if text != "" && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}

// interactive tells whether this process is on the window station that has the screen.
func interactive() bool {
	const wantFlags, visible = 1, 1
	var info struct{ inherit, _, flags uint32 }
	known := call(getUserObjectInformation, call(getProcessWindowStation), wantFlags, uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info), 0)
	return uint32(known) == 0 || info.flags&visible != 0
}

// Activate implements adapter.Windows.
func (*Windows) Activate(ctx context.Context, target adapter.Window) error {
	return request(ctx, target, func(w window) error {
		if w.has(styleMinimised) {
			call(showWindowAsync, uintptr(w), windows.SW_RESTORE)
		}
		// Behind a modal dialog, the window itself takes no input.
		if popup := window(call(getLastActivePopup, uintptr(w))); w.has(styleDisabled) && popup.visible() {
			w = popup
		}
		bringToFront(w)
		return nil
	})
}

// bringToFront copes with the foreground lock, under which only a process that had the last input,
// or that shares the input of the window in front, may put another there.
func bringToFront(w window) {
	granted := func() bool { return uint32(call(setForegroundWindow, uintptr(w))) != 0 }
	if granted() {
		return
	}
	// An input that moves and presses nothing. A tap on Alt would do too, but opens menus.
	call(mouseEvent, 0, 0, 0, 0, 0)
	front := window(windows.GetForegroundWindow())
	if granted() || uint32(call(isHungAppWindow, uintptr(front))) != 0 {
		return
	}
	theirs, _ := front.ids()
	ours := windows.GetCurrentThreadId()
	call(attachThreadInput, uintptr(ours), uintptr(theirs), 1)
	defer call(attachThreadInput, uintptr(ours), uintptr(theirs), 0)
	granted()
}

// Close implements adapter.Windows.
func (*Windows) Close(ctx context.Context, target adapter.Window) error {
	return request(ctx, target, func(w window) error {
		// Behind a modal dialog the close button does nothing, and an app need not expect the message.
		if w.has(styleDisabled) {
			return nil
		}
		const wmClose = 0x0010
		posted, _, err := postMessage.Call(uintptr(w), wmClose, 0, 0)
		switch {
		case uint32(posted) != 0, errors.Is(err, windows.ERROR_INVALID_WINDOW_HANDLE):
			return nil
		case errors.Is(err, windows.ERROR_ACCESS_DENIED):
			return &platform.UnavailableError{
				Reason: "The app runs as administrator, and Windows lets no ordinary program close it.",
				Remedy: "Ask the owner to close it.",
			}
		}
		return fmt.Errorf("could not ask the window to close: %w", err)
	})
}

func request(ctx context.Context, target adapter.Window, ask func(window) error) error {
	// 0 and 0xffff would mean this thread and every window.
	handle, err := strconv.ParseUint(target.ID, 0, 64)
	if err != nil || handle <= 0xffff {
		return fmt.Errorf("%q is not the ID of a window", target.ID)
	}
	_, err = onOneThread(ctx, func() (struct{}, error) { return struct{}{}, ask(window(handle)) })
	return err
}

package win32

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"deskhand/platform/apps/adapter"
	"deskhand/test/wine/owner"
)

// show opens a window of this process until the test ends.
func show(t *testing.T, s sample) window {
	t.Helper()
	w, thread, ended := s.open()
	if w == 0 {
		t.Fatalf("could not open %q", s.title)
	}
	t.Cleanup(func() {
		call(postThreadMessage, uintptr(thread), wmQuit, 0, 0)
		<-ended
	})
	return w
}

// ours lists this process's windows by title.
func ours(t *testing.T, d *Windows) map[string]adapter.Window {
	t.Helper()
	list, err := d.List(t.Context())
	must(t, err)
	found := map[string]adapter.Window{}
	for _, w := range list {
		if title, ok := strings.CutPrefix(w.Title, "sample "); ok {
			found[title] = w
		}
	}
	return found
}

// await looks again only when Watch says so.
func await(t *testing.T, d *Windows, what string, condition func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	changed, err := d.Watch(ctx)
	must(t, err)
	for !condition() {
		select {
		case <-changed:
		case <-ctx.Done():
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestListHasWhatAltTabShows(t *testing.T) {
	main := show(t, sample{title: "sample 記事本"})
	show(t, sample{title: "sample hidden", hidden: true})
	show(t, sample{title: "sample tool", extra: extraToolWindow})
	show(t, sample{title: "sample overlay", extra: extraNoActivate})
	show(t, sample{title: "sample dialog", owner: main})
	show(t, sample{title: "sample insisting", owner: main, extra: extraAppWindow})
	show(t, sample{title: "sample of a hidden owner", owner: show(t, sample{hidden: true})})
	show(t, sample{title: "sample content", class: contentClass})
	var titles []string
	for title, w := range ours(t, &Windows{}) {
		if titles = append(titles, title); w.PID != windows.Getpid() || w.AppID != "win32.test" {
			t.Errorf("%s is %+v", title, w)
		}
	}
	if slices.Sort(titles); !slices.Equal(titles, []string{"insisting", "of a hidden owner", "記事本"}) {
		t.Errorf("got %q", titles)
	}
}

func TestListHasEveryOneOfManyWindows(t *testing.T) {
	for i := range 40 {
		show(t, sample{title: fmt.Sprint("sample ", i)})
	}
	if n := len(ours(t, &Windows{})); n != 40 {
		t.Errorf("got %d windows", n)
	}
}

func TestStoreAppsShareNothingWithTheirHost(t *testing.T) {
	show(t, sample{title: "sample Calculator", class: frameClass})
	show(t, sample{title: "sample Clock", class: frameClass})
	found := ours(t, &Windows{})
	for _, title := range []string{"Calculator", "Clock"} {
		if w := found[title]; w.AppName != "sample "+title || w.AppID != "" || w.PID != 0 || len(w.Keys) != 0 {
			t.Errorf("%s is %+v", title, w)
		}
	}
	host := process{program: `C:\Windows\System32\WWAHost.exe`, packagedID: "Maker.Clock_1!App"}
	if w := (&Windows{}).describe(window(owner.Find("sample Clock")), frameClass, host); !slices.Equal(w.Keys, []string{host.packagedID}) {
		t.Errorf("the keys are %q", w.Keys)
	}
}

func TestTwoProgramsWithOneFileNameAreTwoApps(t *testing.T) {
	list := []adapter.Window{{PID: 1, AppID: "app"}, {PID: 2, AppID: "app"}, {PID: 3, AppID: "app"}, {PID: 4, AppID: "alone"}}
	separateNamesakes(list, map[uint32]process{
		1: {program: `C:\A\app.exe`}, 2: {program: `C:\B\app.exe`}, 3: {program: `c:\a\APP.exe`}, 4: {program: `C:\alone.exe`},
	})
	if list[0].AppID == list[1].AppID || list[0].AppID != list[2].AppID || list[3].AppID != "alone" {
		t.Errorf("got %+v", list)
	}
}

func TestADialogSpeaksForItsOwner(t *testing.T) {
	d := &Windows{}
	main := show(t, sample{title: "sample main"})
	dialog := show(t, sample{title: "sample dialog", owner: main})
	other := show(t, sample{title: "sample other"})
	// A window that is just appearing can take the focus back, so this asks again, as package apps does.
	focus := func(title string, front window, ask func()) {
		await(t, d, title, func() bool {
			if ours(t, d)[title].Active && window(owner.Front()) == front {
				return true
			}
			ask()
			return false
		})
	}
	focus("main", dialog, func() { bringToFront(dialog) })
	owner.User32("EnableWindow", uintptr(main), 0)
	focus("other", other, func() { must(t, d.Activate(t.Context(), ours(t, d)["other"])) })
	focus("main", dialog, func() { must(t, d.Activate(t.Context(), ours(t, d)["main"])) })

	for _, title := range []string{"main", "other"} {
		must(t, d.Close(t.Context(), ours(t, d)[title]))
	}
	await(t, d, "the other window to close", func() bool { return owner.Find("sample other") == 0 })
	if owner.Window(main).Text() != "sample main" {
		t.Error("the window was closed from under its dialog")
	}
}

func TestABadIDReachesNoWindow(t *testing.T) {
	for _, id := range []string{"", "0", "0xffff", "-1", "notepad"} {
		if request(t.Context(), adapter.Window{ID: id}, func(window) error { return nil }) == nil {
			t.Errorf("%q was accepted", id)
		}
	}
}

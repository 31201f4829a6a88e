package apps

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"deskhand"
	"deskhand/platform/apps/adapter"
)

func hidden(e adapter.Entry) adapter.Entry {
	e.Hidden = true
	return e
}

func TestWindowsFindTheirEntries(t *testing.T) {
	x := newIndex([]adapter.Entry{
		entry("browser", "Browser", "Browser"),
		entry("browser-mail", "Mail", "crx_mail"),
		entry("org.example.Browser", "Browser", "flatpak:org.example.Browser", "Browser"),
		entry("writer", "Writer", "flatpak:office", "office-writer"),
		entry("calc", "Calc", "flatpak:office", "office-calc"),
		entry("code", "Code", "Editor"),
		hidden(entry("code-url-handler", "Code URL Handler", "Editor")),
		hidden(entry("prompt", "Password Prompt")),
		entry("notes-a", "Notes A", "notes"),
		entry("notes-b", "Notes B", "notes"),
	})
	for _, c := range []struct {
		keys []string
		want string
	}{
		{[]string{"BROWSER"}, "browser"},
		{[]string{"crx_mail", "Browser"}, "browser-mail"},
		{[]string{"flatpak:org.example.Browser", "Browser"}, "org.example.Browser"},
		{[]string{"flatpak:office", "office-calc"}, "calc"},
		{[]string{"flatpak:office", "browser"}, ""},
		{[]string{"unknown", "editor"}, "code"},
		{[]string{"prompt"}, "prompt"},
		{[]string{"notes"}, ""},
		{[]string{"notes", "notes-b"}, "notes-b"},
		{[]string{"brow"}, ""},
		{nil, ""},
	} {
		var got string
		if app := x.match(window("1", c.keys...)); app != nil {
			got = app.ID
		}
		if got != c.want {
			t.Errorf("%q matched %q, want %q", c.keys, got, c.want)
		}
	}
}

func TestTheOrderOfEntriesNeverDecidesAMatch(t *testing.T) {
	keys := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "A", "b", "c", "d", "e"}), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		var entries, renamed []adapter.Entry
		ids := []string{"a", "b", "x", "y"}
		for i, name := range rapid.Permutation(ids).Draw(t, "names") {
			e := entry(ids[i], ids[i], keys.Draw(t, "entry keys")...)
			e.Hidden = rapid.Bool().Draw(t, "hidden")
			entries = append(entries, e)
			e.Name = name
			renamed = append(renamed, e)
		}
		w := window("1", keys.Draw(t, "window keys")...)
		one, other := newIndex(entries).match(w), newIndex(renamed).match(w)
		if (one == nil) != (other == nil) || one != nil && one.ID != other.ID {
			t.Fatalf("matched %+v, and in another order %+v", one, other)
		}
	})
}

func TestNames(t *testing.T) {
	f := &fake{entries: []adapter.Entry{
		entry("firefox", "Firefox"), entry("org.mozilla.firefox", "Firefox"), entry("cafe", "Café Straße"), entry("calc", "Calculator"),
	}}
	d := f.desktop()
	for name, want := range map[string]string{
		"firefox": "firefox", "ORG.MOZILLA.FIREFOX": "org.mozilla.firefox", "CAFE\u0301 STRASSE": "cafe", " calculator\n": "calc",
	} {
		if opened, err := do(t, d.PlanOpen, name); err != nil || opened.App.ID != want {
			t.Errorf("%q opened %+v, want %q: %v", name, opened.App, want, err)
		}
	}
	_, err := d.PlanOpen(t.Context(), "Firefox")
	if candidates := wantKind(t, err, Ambiguous).Apps; len(candidates) != 2 {
		t.Errorf("the candidates are %+v", candidates)
	}
	for _, name := range []string{"calcul", "Calculatxr", "calculator --help", "/usr/bin/calculator"} {
		_, err := d.PlanOpen(t.Context(), name)
		if near := wantKind(t, err, NotFound).Apps; len(near) != 1 || near[0].ID != "calc" {
			t.Errorf("%q suggests %+v", name, near)
		}
	}
}

func TestAnIDNeverMeansAnotherAppThatIsRunning(t *testing.T) {
	f := &fake{entries: []adapter.Entry{entry("firefox", "Firefox"), entry("org.mozilla.firefox", "Firefox")}}
	f.show(window("1", "org.mozilla.firefox"))
	_, err := f.desktop().PlanClose(t.Context(), Target{App: "firefox"})
	wantKind(t, err, NotFound)
	if _, err := f.desktop().PlanClose(t.Context(), Target{App: "Firefox"}); err != nil {
		t.Errorf("the one running Firefox: %v", err)
	}
}

func TestListing(t *testing.T) {
	f := &fake{entries: []adapter.Entry{
		entry("z", "Zebra"), entry("f", "files"), entry("b", "Bee"), hidden(entry("h", "Helper")), {ID: "clash", Name: "Clash"},
	}}
	background := window("4", "f")
	background.Shell = true
	f.show(window("1", "z"), window("2", "clash"), window("3", "z"), background)
	for filter, want := range map[Filter][]string{
		{}:                            {"z", "running:clash"},
		{Installed: true}:             {"z", "running:clash", "f", "b", "clash"},
		{Query: "OF 3"}:               {"z"},
		{Installed: true, Query: "E"}: {"z", "running:clash", "f", "b"},
	} {
		listing, err := f.desktop().List(t.Context(), filter)
		var got []string
		for _, app := range listing.Apps {
			got = append(got, app.ID)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%+v listed %q, want %q: %v", filter, got, want, err)
		}
	}
}

func TestDeskhandIsOutOfReach(t *testing.T) {
	f := &fake{entries: []adapter.Entry{entry(deskhand.App().ID, "桌面幫手"), entry("mine", "My Tray", "runs:deskhand-tray")}}
	f.show(window("1", "renamed", "program:deskhand-tray"), window("2", `C:\Apps\Deskhand-Tray.exe`))
	d := f.desktop()
	for _, name := range []string{"DESKHAND", "桌面幫手", "My Tray", "renamed"} {
		_, err := d.PlanOpen(t.Context(), name)
		wantKind(t, err, Protected)
	}
	for _, target := range []Target{{App: "deskhand"}, {App: "renamed"}, {WindowID: "1"}, {WindowID: "2"}} {
		_, err := d.PlanActivate(t.Context(), target)
		wantKind(t, err, Protected)
		_, err = d.PlanClose(t.Context(), target)
		wantKind(t, err, Protected)
	}
}

//go:build linux

package e2e_test

import (
	"strings"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

// siteWithBrowser has a script as its default browser, which the real xdg-open reaches. Nothing is fetched.
func siteWithBrowser(t *testing.T, script string) *site {
	d := desktop.X11(t, desktop.WithoutWindowManager, desktop.WithoutPanel, desktop.WithoutNotifications)
	r := rig.New(t, d.Env()...)
	browser := d.WriteFile("browser", "#!/bin/sh\ncd '"+r.Work+"'\n"+script)
	d.Install(desktop.Entry{ID: "browser", Name: "Browser", Exec: browser + " %u"})
	d.WriteFile(".config/mimeapps.list", "[Default Applications]\nx-scheme-handler/http=browser.desktop\nx-scheme-handler/https=browser.desktop\n")
	r.Setenv("BROWSER", browser) // Or xdg-open would go on to a real one, if this one failed.
	return siteOn(t, r, "--allow", "app")
}

func TestLinksOnlyWebLinksOpenAndArriveWhole(t *testing.T) {
	t.Parallel()
	s := siteWithBrowser(t, `printf '%s %s\n' "$#" "$1" >>opened`)
	for _, url := range []string{"file://" + s.WriteFile("page.html", ""), "javascript:1", "ms-settings:", "//host", "http:", "http:///x", "-x", "https://page.test/a\nb", ""} {
		s.says(s.agent.Fail("system.open_url", rig.Args{"url": url}, action.InvalidArguments).Message, "https://")
	}
	s.ends(s.agent.Go(t.Context(), api.Request{Action: "system.open_url", Arguments: []byte(`{"url":"https://page.test/dry"}`), DryRun: true}), "")

	want := ""
	for url, opened := range map[string]string{
		"https://page.test/?a=1&b=2#c": "https://page.test/?a=1&b=2#c",
		"HTTP://例え.test/a b":           "http://xn--r8jz45g.test/a%20b",
	} {
		s.answers("system.open_url", rig.Args{"url": url}, `"url":"`+opened+`"`)
		want += "1 " + opened + "\n"
		rig.WaitFor(t, "the browser", func() bool { return strings.Count(s.content("opened"), "\n") >= strings.Count(want, "\n") })
	}
	s.holds("opened", want)
}

func TestLinksABrowserThatStaysOutlivesTheCallAndTheEngine(t *testing.T) {
	t.Parallel()
	s := siteWithBrowser(t, `echo $$ >pid; exec sleep 600`)
	s.agent.Must("system.open_url", `{"url":"https://page.test"}`)
	pid := s.pidIn("pid")
	s.MustRun("stop", "--all")
	s.MustRun("quit")
	if rig.WaitFor(t, "the engine to end", s.engine.Ended); !s.runs(pid) {
		t.Error("the browser was ended")
	}
}

func TestLinksWithNoOpenerAreUnavailable(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Setenv("PATH", r.Work)
	siteOn(t, r, "--allow", "app").agent.Fail("system.open_url", `{"url":"https://page.test"}`, action.Unavailable)
}

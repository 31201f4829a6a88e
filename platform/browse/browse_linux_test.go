package browse

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"deskhand/platform"
	"deskhand/platform/self"
	"deskhand/test/desktop"
)

func TestMain(m *testing.M) {
	self.Dispatch(Mode())
	m.Run()
}

func bareDisplay(t *testing.T) *desktop.Xorg {
	return desktop.X11(t, desktop.WithoutWindowManager, desktop.WithoutPanel, desktop.WithoutNotifications)
}

// withBrowser starts a desktop whose default browser is a script, reached through the real xdg-open.
func withBrowser(t *testing.T, script string) *desktop.Xorg {
	t.Helper()
	d := bareDisplay(t)
	browser := d.WriteFile("browser", "#!/bin/sh\n"+script)
	d.Install(desktop.Entry{ID: "browser", Name: "Browser", Exec: browser + " %u"})
	d.WriteFile(".config/mimeapps.list",
		"[Default Applications]\nx-scheme-handler/http=browser.desktop\nx-scheme-handler/https=browser.desktop\n")
	// xdg-open goes on to other browsers when one fails, and must never reach a real one.
	d.Setenv("BROWSER", browser)
	return d
}

// next waits for the line that the browser writes to a file, and removes it.
func next(d *desktop.Xorg) string {
	path := filepath.Join(d.Home, "seen")
	var seen []byte
	d.WaitFor("the browser", func() bool {
		seen, _ = os.ReadFile(path)
		return strings.HasSuffix(string(seen), "\n") && os.Remove(path) == nil
	})
	return strings.TrimSpace(string(seen))
}

func TestALinkArrivesWholeAsOneArgument(t *testing.T) {
	d := withBrowser(t, `printf '%s\n' "$# $1 $OWNERS_TOKEN" >~/seen`)
	d.Setenv("OWNERS_TOKEN", "kept")
	if detail, err := Check(t.Context(), d.Env()); err != nil || !strings.Contains(detail, "browser.desktop") {
		t.Errorf("Check gave %q, %v", detail, err)
	}
	if err := Open(t.Context(), d.Env(), "file:///etc/passwd"); err == nil {
		t.Error("a file was opened")
	}
	for raw, want := range accepted {
		if err := Open(t.Context(), d.Env(), raw); err != nil {
			t.Fatal(err)
		}
		if got := next(d); got != "1 "+want+" kept" {
			t.Errorf("for %q the browser got %q", raw, got)
		}
	}
}

func TestABrowserThatStaysIsLeftRunning(t *testing.T) {
	d := withBrowser(t, `while [ ! -e ~/answered ]; do sleep 0.05; done; echo logs; echo logs >&2; echo $$ >~/seen; exec sleep 300`)
	if err := Open(t.Context(), d.Env(), "https://example.com"); err != nil {
		t.Fatal(err)
	}
	d.WriteFile("answered", "")
	pid, _ := strconv.Atoi(next(d))
	if group, err := syscall.Getpgid(pid); pid == 0 || err != nil || group == syscall.Getpgrp() {
		t.Errorf("the browser %d is in group %d: %v", pid, group, err)
	}
}

func TestNoBrowserIsUnavailable(t *testing.T) {
	s := bareDisplay(t)
	s.Setenv("PATH", s.Home+"/bin")
	for _, want := range []string{"xdg-utils", "exit status 3"} {
		err := Open(t.Context(), s.Env(), "https://example.com")
		if !errors.As(err, new(*platform.UnavailableError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err := Check(t.Context(), s.Env()); !errors.As(err, new(*platform.UnavailableError)) {
			t.Errorf("Check gave %v", err)
		}
		s.WriteFile("bin/xdg-open", "#!/bin/sh\nexit 3")
	}
}

func TestWithNoDisplayOnlyANamedBrowserGetsTheLink(t *testing.T) {
	d := withBrowser(t, `echo "$1" >~/seen`)
	d.Setenv("DISPLAY", "")
	if err := Open(t.Context(), d.Env(), "http://localhost/named"); err != nil || next(d) != "http://localhost/named" {
		t.Errorf("the browser that BROWSER names did not get the link: %v", err)
	}

	d.Setenv("BROWSER", "")
	textBrowser := d.WriteFile("bin/www-browser", "#!/bin/sh\n")
	d.Setenv("PATH", filepath.Dir(textBrowser)+":"+d.Getenv("PATH"))
	if err := Open(t.Context(), d.Env(), "http://localhost/"); !errors.As(err, new(*platform.UnavailableError)) {
		t.Errorf("a link that nobody can see gave %v", err)
	}
}

//go:build wide && linux

package gnome_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/platform/apps/gnome"
	"deskhand/test/desktop"
)

const uuid = "windows@app.deskhand.Deskhand"

func install(t *testing.T, s *desktop.Session) {
	t.Helper()
	if err := gnome.Install(t.Context(), s.Env()); err != nil {
		t.Fatal(err)
	}
}

func TestWideEveryStateOfTheExtensionHasItsRemedy(t *testing.T) {
	d := desktop.StockGNOME(t)
	windows := gnome.New(d.Env)
	refuses := func(text string, needsSetup bool) {
		t.Helper()
		var err error
		d.WaitFor("a refusal that says "+text, func() bool {
			_, err = windows.List(t.Context())
			return err != nil && strings.Contains(err.Error(), text)
		})
		if !errors.As(err, new(*platform.UnavailableError)) || gnome.NeedsSetup(err) != needsSetup {
			t.Errorf("got %#v, want it unavailable with NeedsSetup %t", err, needsSetup)
		}
	}
	works := func() {
		t.Helper()
		d.WaitFor("the extension", func() bool {
			_, err := windows.List(t.Context())
			return err == nil
		})
	}

	refuses("Run `deskhand setup gnome`, then log out", true)
	install(t, d.Session)
	refuses("only at a new login", false)
	d.Restart()
	works()

	changes, err := windows.Watch(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	d.Output("gsettings", "set", "org.gnome.shell", "disabled-extensions", "['"+uuid+"']")
	refuses("extension is switched off", true)
	d.WaitFor("the watcher to hear of it", func() bool { return len(changes) > 0 })
	install(t, d.Session)
	works()

	d.Output("gsettings", "set", "org.gnome.shell", "disable-user-extensions", "true")
	refuses("extensions as a whole are switched off", false)
	if err := gnome.Install(t.Context(), d.Env()); err == nil || !strings.Contains(err.Error(), "as a whole") {
		t.Errorf("setup answered %v", err)
	}
	d.Output("gsettings", "set", "org.gnome.shell", "disable-user-extensions", "false")
	works()
	if log := d.Compositor().Log(); strings.Contains(log, uuid+"/extension.js") {
		t.Errorf("the Shell logged a fault of the extension:\n%s", log)
	}

	// This is how an upgrade from GNOME 44 to 45 leaves it.
	d.WriteFile(".local/share/gnome-shell/extensions/"+uuid+"/metadata.json",
		`{"uuid": "`+uuid+`", "name": "Deskhand", "description": "", "shell-version": ["3.38"]}`)
	d.Restart()
	refuses("out of date", true)
}

func TestWideTheShellsOwnNamesDoNotLeadToTheExtension(t *testing.T) {
	d := desktop.GNOME(t)
	const name = "app.deskhand.Windows1"
	d.WaitForName(name, true)
	if err := d.Bus().Object(name, "/").Call(name+".List", 0).Err; err != nil {
		t.Fatal(err)
	}
	if d.Bus().Object(gnome.Service, "/").Call(name+".List", 0).Err == nil {
		t.Error("an app that may talk only to the Shell can list the windows")
	}
}

func TestWideInstallKeepsOtherExtensions(t *testing.T) {
	s := desktop.NewSession(t)
	s.Output("gsettings", "set", "org.gnome.shell", "enabled-extensions", `["it's@b", 'a "工具" \\ \n@b']`)
	s.Output("gsettings", "set", "org.gnome.shell", "disabled-extensions", "['"+uuid+"', 'off@b']")
	before := s.Output("gsettings", "get", "org.gnome.shell", "enabled-extensions")
	install(t, s)
	install(t, s)
	for key, want := range map[string]string{
		"enabled-extensions":  strings.TrimSuffix(before, "]") + ", '" + uuid + "']",
		"disabled-extensions": "['off@b']",
	} {
		if got := s.Output("gsettings", "get", "org.gnome.shell", key); got != want {
			t.Errorf("%s is %s, want %s", key, got, want)
		}
	}
}

func TestWideInstallUsesDconfAndNoticesWhenItCannot(t *testing.T) {
	s := desktop.NewSession(t)
	s.Setenv("GSETTINGS_BACKEND", "")
	s.Setenv("XDG_DATA_HOME", "")
	if err := gnome.Install(t.Context(), s.Env()); err == nil || !strings.Contains(err.Error(), "cannot be switched on") {
		t.Errorf("with no dconf service, got %v", err)
	}
	s.OfferSystemService("ca.desrt.dconf.service")
	install(t, s)
	if got := s.Output("gsettings", "get", "org.gnome.shell", "enabled-extensions"); !strings.Contains(got, uuid) {
		t.Errorf("enabled-extensions is %s", got)
	}
	if _, err := os.Stat(filepath.Join(s.Home, ".local/share/gnome-shell/extensions", uuid, "extension.js")); err != nil {
		t.Error(err)
	}
}

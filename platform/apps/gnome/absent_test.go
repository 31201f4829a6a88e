//go:build linux

package gnome_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"deskhand/platform/apps/gnome"
	"deskhand/test/desktop"
)

// A headless Shell has a lock screen only under systemd and GDM, so a stand-in answers for it here.
func TestALockedScreenIsNoReasonForSetup(t *testing.T) {
	s := desktop.NewSession(t)
	shell := s.Bus()
	properties := map[string]any{"ShellVersion": "48.7", "UserExtensionsEnabled": true}
	_, err := shell.RequestName(gnome.Service, 0)
	err = errors.Join(err,
		shell.ExportMethodTable(map[string]any{"Get": func(_, name string) (dbus.Variant, *dbus.Error) {
			return dbus.MakeVariant(properties[name]), nil
		}}, "/org/gnome/Shell", "org.freedesktop.DBus.Properties"),
		shell.ExportMethodTable(map[string]any{"GetExtensionInfo": func(string) (map[string]any, *dbus.Error) {
			return map[string]any{"state": 2.0}, nil
		}}, "/org/gnome/Shell", "org.gnome.Shell.Extensions"),
		shell.ExportMethodTable(map[string]any{"GetActive": func() (bool, *dbus.Error) {
			return true, nil
		}}, "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := gnome.New(s.Env).List(t.Context()); err == nil || !strings.Contains(err.Error(), "Unlock") || gnome.NeedsSetup(err) {
		t.Errorf("got %v, want to be told to unlock the screen", err)
	}
}

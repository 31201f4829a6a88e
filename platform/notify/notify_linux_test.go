package notify

import (
	"encoding/json"
	"html"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"deskhand/test/desktop"
)

func withoutService(t *testing.T) *desktop.Xorg {
	t.Helper()
	return desktop.X11(t, desktop.WithoutWindowManager, desktop.WithoutPanel, desktop.WithoutNotifications)
}

type field struct{ Data string }

// shown is a notification in dunst's history. Message is the markup that dunst drew.
type shown struct{ Appname, Summary, Body, Message field }

func history(t *testing.T, d *desktop.Xorg) []shown {
	t.Helper()
	d.Output("dunstctl", "close-all")
	var answer struct{ Data [][]shown }
	if err := json.Unmarshal([]byte(d.Output("dunstctl", "history")), &answer); err != nil {
		t.Fatal(err)
	}
	return answer.Data[0]
}

func TestTextIsShownAsTyped(t *testing.T) {
	for _, markup := range []string{"full", "no"} {
		t.Run("markup "+markup, func(t *testing.T) {
			d := withoutService(t)
			d.WriteFile(".config/dunst/dunstrc", "[global]\nformat = \"%s|%b\"\nmarkup = "+markup+"\n")
			d.StartNotifications()
			if detail, err := Check(t.Context(), d.Env()); err != nil || !strings.HasPrefix(detail, "dunst") {
				t.Errorf("Check gave %q, %v", detail, err)
			}
			if err := Show(t.Context(), d.Env(), awkwardTitle+" <i>&", awkwardBody+" 記事本\x00\xff"); err != nil {
				t.Fatal(err)
			}
			all := history(t, d)
			if len(all) != 1 {
				t.Fatalf("dunst showed %+v", all)
			}
			drawn := all[0].Message.Data
			if want := awkwardTitle + " <i>&|" + awkwardBody + " 記事本\ufffd\ufffd"; html.UnescapeString(drawn) != want || strings.Contains(drawn, "<") {
				t.Errorf("dunst drew %q", drawn)
			}
			if name := all[0].Appname.Data; name != "Deskhand" {
				t.Errorf("it came from %q", name)
			}
		})
	}
}

func TestAServiceThatIsMissingOrHangsIsUnavailable(t *testing.T) {
	d := withoutService(t)
	wantUnavailable(t, Show(t.Context(), d.Env(), "title", ""), "no notification service")
	_, err := Check(t.Context(), d.Env())
	wantUnavailable(t, err, "no notification service")

	d.StartNotifications().Signal(syscall.SIGSTOP)
	wantUnavailable(t, Show(t.Context(), d.Env(), "title", ""), "did not answer")

	d.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+d.Dir+"/gone")
	wantUnavailable(t, Show(t.Context(), d.Env(), "title", ""), "no desktop session bus")
}

func TestARefusalIsNeverASuccess(t *testing.T) {
	s := desktop.NewSession(t)
	bus := s.Bus()
	if err := bus.ExportMethodTable(map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return nil, nil },
	}, "/org/freedesktop/Notifications", service); err != nil {
		t.Fatal(err)
	}
	if _, err := bus.RequestName(service, 0); err != nil {
		t.Fatal(err)
	}
	// beeep would turn to this program, which says that all went well.
	s.WriteFile("bin/notify-send", "#!/bin/sh\n")
	s.Setenv("PATH", s.Home+"/bin")
	wantUnavailable(t, Show(t.Context(), s.Env(), awkwardTitle, ""), "refused")
}

//go:build linux

package e2e_test

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

// siteBeforeDunst has a desktop whose notification service has not been started.
func siteBeforeDunst(t *testing.T, grants ...string) (*site, *desktop.Xorg) {
	d := desktop.X11(t, desktop.WithoutWindowManager, desktop.WithoutPanel, desktop.WithoutNotifications)
	d.WriteFile(".config/dunst/dunstrc", "[global]\nformat = \"%s|%b\"\nmarkup = full\n")
	d.Setenv("MY_TOKEN", "it's secret")
	return siteOn(t, rig.New(t, d.Env()...), grants...), d
}

// drawn returns what dunst has shown, as "title|body", and fails if any of it was taken as markup.
func (s *site) drawn(d *desktop.Xorg) (texts []string) {
	s.t.Helper()
	d.Output("dunstctl", "close-all")
	var history struct {
		Data [][]struct{ Message struct{ Data string } }
	}
	s.must(json.Unmarshal([]byte(d.Output("dunstctl", "history")), &history, json.MatchCaseInsensitiveNames(true)))
	for _, n := range history.Data[0] {
		if strings.Contains(n.Message.Data, "<") {
			s.t.Errorf("dunst drew the markup %q", n.Message.Data)
		}
		texts = append(texts, html.UnescapeString(n.Message.Data))
	}
	return texts
}

func (s *site) newestNotification() api.Notification {
	s.t.Helper()
	return rig.JSON[[]api.Notification](s.Rig, "notifications", "--limit", "1")[0]
}

func TestNotifyShowsTextAsTypedUnlessMuted(t *testing.T) {
	s, d := siteBeforeDunst(t, "--allow", "app")
	d.StartNotifications()
	const body = `<b>x</b> & ]]> $(id) "q"`
	id := s.agent.Must("system.notify", rig.Args{"title": "-u", "body": body})["id"]
	if n := s.newestNotification(); float64(n.ID) != id || n.Agent != "helper" || n.Title != "-u" || n.Body != body || !n.Shown || n.Read {
		t.Errorf("%v is stored as %+v", id, n)
	}
	for _, wrong := range []rig.Args{{"title": " "}, {"title": strings.Repeat("x", 251)}, {"title": "x", "body": strings.Repeat("x", 4001)}} {
		s.agent.Fail("system.notify", wrong, action.InvalidArguments)
	}

	s.MustRun("agent", "set", "helper", "--mute")
	s.answers("system.notify", `{"title":"quiet"}`, `"muted":true`)
	if n := s.newestNotification(); n.Title != "quiet" || n.Shown {
		t.Errorf("the muted one is stored as %+v", n)
	}
	if got := s.drawn(d); !slices.Equal(got, []string{"helper: -u|" + body}) {
		t.Errorf("dunst drew %q", got)
	}
}

func TestNotifyThroughAServiceThatIsMissingHangsAndRestarts(t *testing.T) {
	s, d := siteBeforeDunst(t, "--allow", "app")
	keptUnshown := func(title string) {
		t.Helper()
		s.says(s.agent.Fail("system.notify", rig.Args{"title": title}, action.Unavailable).Message, "notification service", "notification history")
		if n := s.newestNotification(); n.Title != title || n.Shown {
			t.Errorf("%s is stored as %+v", title, n)
		}
	}
	keptUnshown("missing")
	dunst := d.StartNotifications()
	s.agent.Must("system.notify", `{"title":"started"}`)
	dunst.Signal(syscall.SIGSTOP)
	keptUnshown("hung")
	d.StopNotifications()
	d.StartNotifications()
	s.agent.Must("system.notify", `{"title":"restarted","body":"again"}`)
	if got := s.drawn(d); !slices.Equal(got, []string{"helper: restarted|again"}) {
		t.Errorf("dunst drew %q", got)
	}
}

func TestNotifyIsLimitedForEachAgent(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "app")
	// They are sent together, so that however slow the machine, they fall in one minute.
	var answers []<-chan api.Response
	for i := range 33 {
		answers = append(answers, s.agent.Go(t.Context(), rig.Request("system.notify", rig.Args{"title": fmt.Sprint(i)})))
	}
	limited := 0
	for _, answer := range answers {
		if failure := (<-answer).Error; failure != nil && failure.Code == action.RateLimited {
			limited++
		}
	}
	if stored := rig.JSON[[]api.Notification](s.Rig, "notifications"); limited != 3 || len(stored) != len(answers) {
		t.Errorf("%d were over the limit, and %d are stored", limited, len(stored))
	}
	s.AddAgent("other", "--allow", "app").Fail("system.notify", `{"title":"no desktop"}`, action.Unavailable)
}

func TestNotifyTellsOfACallThatWaits(t *testing.T) {
	s, d := siteBeforeDunst(t, "--allow", "shell", "--commands", "ask", "--pass-env", "MY_TOKEN")
	d.StartNotifications()
	s.asks(touching("<i>", "https://me:pw@git.test", "it's secret"))
	rig.WaitFor(t, "the notification", func() bool { return len(s.drawn(d)) > 0 })
	s.says(s.drawn(d)[0], "helper asks to run a program|touch '<i>' 'https://me:***@git.test' '***'", "deskhand approvals")
}

package tray

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"deskhand/assets"
	"deskhand/core/api"
	"deskhand/gui/words"
)

func TestTheIconSaysTheMostPressingThing(t *testing.T) {
	notices := []api.Notice{{Kind: api.PortTaken}}
	for _, c := range []struct {
		now  snapshot
		want assets.TrayState
	}{
		{snapshot{status: api.Status{Unread: 3, Leftovers: 1}}, assets.Idle},
		{snapshot{working: true}, assets.Working},
		{snapshot{working: true, status: api.Status{Notices: notices}}, assets.Attention},
		{snapshot{working: true, status: api.Status{Paused: true, Notices: notices}}, assets.Paused},
		{snapshot{status: api.Status{Paused: true, Approvals: 1}}, assets.Attention},
	} {
		if got := c.now.icon(); got != c.want || len(nativeIcon(assets.TrayIcon(got))) == 0 {
			t.Errorf("%+v: got the icon %s, want %s", c.now, got, c.want)
		}
	}
}

func TestAShortCallChangesNothing(t *testing.T) {
	idle := snapshot{status: api.Status{Agents: 1}}
	calling := snapshot{status: api.Status{Agents: 1, Calls: 1, Revisions: api.Revisions{Calls: 9, Jobs: 9}}}
	if w := words.For(words.English); idle.view(w) != calling.view(w) {
		t.Errorf("got %+v, want %+v", calling.view(w), idle.view(w))
	}
}

func TestAnAgentsTextIsOneShortInertLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		title := rapid.StringOf(rapid.RuneFrom([]rune("a_& 字\n\t\x00\u202e\u200b"))).Draw(t, "title") + strings.Repeat("x", rapid.IntRange(0, 3000).Draw(t, "more"))
		now := snapshot{notifications: []api.Notification{{Agent: "bot", Title: title}}}
		label := now.view(words.For(words.English)).lines[firstRecent].label
		if !strings.HasPrefix(label, "bot: ") || len([]rune(label)) > 56 || strings.ContainsFunc(label, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Fatalf("got %q", label)
		}
		for _, mark := range []string{"_", "&"} {
			if strings.Contains(strings.ReplaceAll(literal(label, mark), mark+mark, ""), mark) {
				t.Fatalf("%q has a mnemonic", literal(label, mark))
			}
		}
	})
}

package history

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"deskhand/core/action"
	"deskhand/core/api"
)

// calls follows the pages to the end.
func calls(t failer, s *Store, q api.Query) (all []api.Call) {
	t.Helper()
	for {
		page, err := s.Calls(context.Background(), q)
		must(t, err)
		if all, q.Before = append(all, page.Items...), page.Next; page.Next == 0 {
			return all
		}
	}
}

func ids(calls []api.Call) (ids []int64) {
	for _, c := range calls {
		ids = append(ids, c.ID)
	}
	return ids
}

func wantIDs(t testing.TB, s *Store, q api.Query, want ...int64) {
	t.Helper()
	if got := ids(calls(t, s, q)); !slices.Equal(got, want) {
		t.Errorf("%+v finds %v, want %v", q, got, want)
	}
}

func TestCallComesBackAsItWasStored(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	c := add(t, s, api.Call{Agent: "a", Action: "x", CallID: "7", Reason: "為什麼", DryRun: true, Status: api.Running, Arguments: []byte(`{"a":["\u0000"]}`)})
	wantIDs(t, s, api.Query{Outcome: api.Unfinished}, c.ID)
	c.Status, c.Code, c.Message, c.Cwd, c.ExitCode, c.Signal, c.Output, c.DurationMs = api.Failure, action.Timeout, "late", "/p", new(-1), "SIGTERM", "a\x00'b", 9
	s.Update(c)
	s.Close()

	s = open(t, path)
	if diff := cmp.Diff([]api.Call{c}, calls(t, s, api.Query{})); diff != "" {
		t.Error(diff)
	}
	if !s.LastSeen("a").Equal(c.StartedAt) {
		t.Errorf("last seen at %v", s.LastSeen("a"))
	}
	s.Unsee("a")
	s.Close()
	if seen := open(t, path).LastSeen("a"); !seen.IsZero() {
		t.Errorf("a removed agent was last seen at %v", seen)
	}
}

func TestSearchIsPlainText(t *testing.T) {
	s := open(t, newPath(t))
	for _, output := range []string{"100% done", "a_b", "axb", "it's -- here", "ÉcoLE МОСКВА 記事本", "before\x00after"} {
		add(t, s, api.Call{Output: output})
	}
	add(t, s, api.Call{Arguments: []byte(`{"args":["push","C:\\Users","say \"hi\""],"command":"git"}`), Cwd: "/srv/shop", Reason: "Ship"})
	for search, want := range map[string][]int64{
		"%": {1}, "a_b": {2}, "_": {2}, "a*b": nil, "a.b": nil, "'": {4}, "' OR 1=1 --": nil, "éCOle москва": {5}, "事": {5}, "after": {6}, "\x00": {6},
		"GIT push": {7}, "git pull": nil, `c:\users`: {7}, `"hi"`: {7}, "ship /srv": {7}, "\xff": nil, " \t": {7, 6, 5, 4, 3, 2, 1},
	} {
		wantIDs(t, s, api.Query{Search: search}, want...)
	}
}

func checkFindsItself(t failer, text string) {
	arguments, err := json.Marshal(text)
	must(t, err)
	if search := pattern(text); !holds(text, search) || !holds(string(arguments), search) || (search != "" && holds(" ", search)) {
		t.Fatal("a search for a text goes wrong on that text, as it is or inside JSON, or on a blank: ", string(arguments))
	}
}

func TestTextFindsItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkFindsItself(t, rapid.String().Draw(t, "text")) })
}

func FuzzSearch(f *testing.F) {
	f.Add("İstanbul \"a\\b\"\x1b\t記事本")
	f.Fuzz(func(t *testing.T, text string) {
		checkFindsItself(t, strings.ToValidUTF8(text, string(utf8.RuneError)))
	})
}

func TestPagesHoldEachMatchOnceNewestFirst(t *testing.T) {
	s := open(t, newPath(t))
	rapid.Check(t, func(t *rapid.T) {
		agent, letters := rapid.SampledFrom([]string{"", "one", "two"}), rapid.RuneFrom([]rune(`qQé É%_\"`))
		q := api.Query{
			Agent: agent.Draw(t, "agent"), Search: rapid.StringOfN(letters, 0, 3, -1).Draw(t, "search"), Limit: rapid.IntRange(0, 5).Draw(t, "limit"),
			Outcome: rapid.SampledFrom([]api.Outcome{"", api.Succeeded, api.WentWrong}).Draw(t, "outcome"),
		}
		var want []int64
		for range rapid.IntRange(0, 30).Draw(t, "count") {
			c := add(t, s, api.Call{Agent: agent.Draw(t, "by"), ExitCode: new(rapid.IntRange(0, 1).Draw(t, "exit")), Output: rapid.StringOfN(letters, 0, 8, -1).Draw(t, "output")})
			lacks := func(word string) bool { return !strings.Contains(strings.ToUpper(c.Output), strings.ToUpper(word)) }
			if (q.Agent == "" || q.Agent == c.Agent) && (q.Outcome == "" || q.Outcome == c.Outcome()) && !slices.ContainsFunc(strings.Fields(q.Search), lacks) {
				want = slices.Insert(want, 0, c.ID)
			}
		}
		got := ids(calls(t, s, q))
		_, err := s.writer.Exec("DELETE FROM calls")
		must(t, err)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestPageLooksThroughABoundedSpanAndSaysWhereToGoOn(t *testing.T) {
	s := open(t, newPath(t))
	old := add(t, s, api.Call{Agent: "old"})
	s.lastID += pageSpan - 1
	add(t, s, api.Call{})
	if page, err := s.Calls(t.Context(), api.Query{Agent: "old"}); err != nil || len(page.Items) != 0 || page.Next == 0 {
		t.Errorf("got %+v, %v", page, err)
	}
	wantIDs(t, s, api.Query{Agent: " OLD"}, old.ID)
}

func TestQueryLimits(t *testing.T) {
	s := open(t, newPath(t))
	add(t, s, api.Call{})
	multiply(t, s, largestPage+1)
	for limit, want := range map[int]int{-1: defaultPage, 0: defaultPage, 3: 3, 1 << 30: largestPage} {
		if page, err := s.Calls(t.Context(), api.Query{Limit: limit}); len(page.Items) != want || page.Next == 0 {
			t.Errorf("limit %d: %d lines, next %d, %v", limit, len(page.Items), page.Next, err)
		}
	}
	for _, q := range []api.Query{{Outcome: "fine"}, {Search: strings.Repeat("x", maxSearchBytes+1)}} {
		_, listErr := s.Calls(t.Context(), q)
		_, clearErr := s.ClearCalls(t.Context(), q)
		if listErr == nil || clearErr == nil || action.AsError(listErr).Code != action.InvalidArguments {
			t.Errorf("%+v: %v, %v", q, listErr, clearErr)
		}
	}
}

func TestNotificationsKeepTheirMarks(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	for _, title := range []string{"Built", "Tested", "Shipped"} {
		_, err := s.AddNotification("a", title, "in time")
		must(t, err)
	}
	s.MarkShown(2)
	must(t, s.MarkRead(2))
	s.Close()

	s = open(t, path)
	page, err := s.Notifications(t.Context(), api.Query{Search: "TIME test"})
	if err != nil || len(page.Items) != 1 || time.Since(page.Items[0].SentAt) > time.Hour || s.Unread() != 1 {
		t.Fatalf("got %+v, %v, with %d unread", page, err, s.Unread())
	}
	if n := page.Items[0]; n != (api.Notification{ID: 2, Agent: "a", Title: "Tested", Body: "in time", Shown: true, Read: true, SentAt: n.SentAt}) {
		t.Errorf("got %+v", n)
	}
	if count, err := s.ClearNotifications(t.Context(), api.Query{Search: "shipped"}); count != 1 || s.Unread() != 0 {
		t.Errorf("cleared %d, %v, and %d are unread", count, err, s.Unread())
	}
}

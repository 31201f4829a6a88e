package mcp

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"deskhand/core/action"
	"deskhand/core/api"
)

func TestDirectCallIsAnsweredAsTheSDKAnswersIt(t *testing.T) {
	caller := callerFunc(func(ctx context.Context, req api.Request) (api.Response, error) {
		if req.Reason != "" {
			return api.Response{Status: api.Failure, Error: action.Errorf(action.Code(req.Reason), "no")}, nil
		}
		return echo()(ctx, req)
	})
	ours := Handler(registry(), func(*http.Request) Caller { return caller }).(*handler)
	theirs := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ours.stream().ServeHTTP(w, r.WithContext(withPeer(r.Context(), caller)))
	})
	const newMeta = `"` + sdk.MetaKeyProtocolVersion + `":"` + sessionless + `","` + sdk.MetaKeyClientCapabilities + `":{}`
	metas := []string{
		``, `"progressToken":7`, `"` + reasonKey + `":"PAUSED"`, `"` + reasonKey + `":"UNKNOWN_ACTION"`,
		newMeta, newMeta + `,"` + reasonKey + `":"PAUSED"`, newMeta + `,"` + reasonKey + `":"UNKNOWN_ACTION"`,
		strings.Replace(newMeta, "{}", "1", 1), strings.Replace(newMeta, "2026", "2099", 1), strings.Replace(newMeta, sessionless, "2025-06-18", 1),
	}
	headers := []map[string]string{
		{}, {versionHeader: "1999-01-01"}, {versionHeader: "2099-07-28"}, {"Content-Type": "text/plain"}, {"Accept": "application/json"},
		{versionHeader: sessionless, "Mcp-Name": "another"}, {versionHeader: sessionless, "Mcp-Method": "ping"},
	}
	for _, version := range sdk.SupportedProtocolVersions() {
		headers = append(headers, map[string]string{versionHeader: version})
	}

	type exchanged struct {
		Status int
		Body   any
	}
	direct := 0
	ask := func(h http.Handler, header map[string]string, meta string) exchanged {
		body := fmt.Sprintf(`{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{"name":%q,"arguments":{"text":"<\u202e\n"},"_meta":{%s}}}`, echoTool, meta)
		r, w := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(body)), httptest.NewRecorder()
		all := map[string]string{"Content-Type": "application/json", "Accept": "application/json, text/event-stream", "Mcp-Method": methodCall, "Mcp-Name": echoTool}
		maps.Copy(all, header)
		for name, value := range all {
			r.Header.Set(name, value)
		}
		h.ServeHTTP(w, r)
		if w.Header().Get("Content-Length") != "" {
			direct++
		}
		text := strings.TrimPrefix(w.Body.String(), "event: message\ndata: ")
		if strings.HasPrefix(text, "{") {
			return exchanged{w.Code, parsed(t, text)}
		}
		return exchanged{w.Code, text}
	}
	for _, header := range headers {
		for _, meta := range metas {
			if diff := cmp.Diff(ask(theirs, header, meta), ask(ours, header, meta)); diff != "" {
				t.Errorf("with %v and {%s} (-SDK +direct):\n%s", header, meta, diff)
			}
		}
	}
	// Four calls in each older version and with none named, and three in the newest.
	if want := 4*len(sdk.SupportedProtocolVersions()) + 3; direct != want {
		t.Errorf("%d calls were answered directly, want %d", direct, want)
	}
}

// The SDK still carries out a call that comes in a batch.
func TestBatchOverHTTPRunsEachCall(t *testing.T) {
	_, body := post(t.Context(), serveHTTP(t, echo()), nil, "["+callLine(1, `{"text":"one"}`)+","+callLine(2, `{"text":"two"}`)+"]")
	if !strings.Contains(body, `"structuredContent":{"text":"one"}`) || !strings.Contains(body, `"structuredContent":{"text":"two"}`) {
		t.Errorf("got %s", body)
	}
}

func TestOlderClientMustInitialiseBeforeItCalls(t *testing.T) {
	if got := exchange(t, echo(), callLine(1, "{}")); len(got) != 1 || !strings.Contains(got[0], "initialization") {
		t.Errorf("got %q", got)
	}
}

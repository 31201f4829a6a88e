package mcp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/home"
)

const (
	echoTool = "arinova_local_text_echo_back"
	patience = 30 * time.Second
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type echoIn struct {
	Text string `json:"text" jsonschema:"What to say."`
}

type echoOut struct {
	Untrusted bool   `json:"untrusted"`
	Text      string `json:"text"`
}

func registry() action.Registry {
	prepare := func(context.Context, *action.Call, echoIn) (action.Plan[echoOut], error) {
		return action.Plan[echoOut]{}, nil
	}
	return action.Registry{
		action.New(action.Info{Name: "text.echo_back", Description: "Says it again.", ReadOnly: true, Idempotent: true}, prepare),
		action.New(action.Info{Name: "a.shout", Description: "Says it to all.", Destructive: true, OpenWorld: true}, prepare),
	}
}

type callerFunc func(context.Context, api.Request) (api.Response, error)

func (f callerFunc) Call(ctx context.Context, req api.Request) (api.Response, error) {
	return f(ctx, req)
}

func echo() callerFunc {
	return func(_ context.Context, req api.Request) (api.Response, error) {
		return api.Response{Status: api.Success, Result: req.Arguments}, nil
	}
}

// stalled is a Caller whose calls last until they are cancelled.
type stalled chan context.Context

func (s stalled) Call(ctx context.Context, _ api.Request) (api.Response, error) {
	s <- ctx
	<-ctx.Done()
	return api.Response{}, ctx.Err()
}

func receive[T any](t *testing.T, what string, c <-chan T) T {
	t.Helper()
	select {
	case value := <-c:
		return value
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
		panic("unreachable")
	}
}

func serveHTTP(t *testing.T, caller Caller) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(Handler(registry(), func(*http.Request) Caller { return caller }))
	t.Cleanup(server.Close)
	return server
}

// serveStreams returns the client's ends, and what Serve returns.
func serveStreams(t testing.TB, caller Caller) (*io.PipeWriter, *io.PipeReader, <-chan error) {
	t.Helper()
	serverIn, requests := io.Pipe()
	answers, serverOut := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- Serve(t.Context(), registry(), caller, serverIn, serverOut)
		_ = serverOut.Close()
	}()
	t.Cleanup(func() { _ = errors.Join(requests.Close(), answers.Close()) })
	return requests, answers, ended
}

type dial func(Caller, *sdk.ClientOptions) *sdk.ClientSession

// everyWay runs a test with the SDK's client on each transport, in each version of the protocol.
func everyWay(t *testing.T, test func(*testing.T, dial)) {
	t.Helper()
	for _, version := range sdk.SupportedProtocolVersions() {
		for _, way := range []string{"http", "stdio"} {
			t.Run(way+"/"+version, func(t *testing.T) {
				t.Parallel()
				test(t, func(caller Caller, options *sdk.ClientOptions) *sdk.ClientSession {
					var transport sdk.Transport
					if way == "http" {
						server := serveHTTP(t, caller)
						transport = &sdk.StreamableClientTransport{Endpoint: server.URL, HTTPClient: server.Client()}
					} else {
						requests, answers, _ := serveStreams(t, caller)
						transport = &sdk.IOTransport{Reader: answers, Writer: requests}
					}
					session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
					if err != nil {
						t.Fatal(err)
					}
					t.Cleanup(func() { _ = session.Close() })
					if got := session.InitializeResult(); got.ProtocolVersion != version || got.Instructions != instructions {
						t.Fatalf("the server began with %+v", got)
					}
					return session
				})
			})
		}
	}
}

func parsed(t *testing.T, text string) (value any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func marshalled(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestToolsFollowTheRegistry(t *testing.T) {
	const schemas = `"inputSchema":{"type":"object","properties":{"text":{"type":"string","description":"What to say."}},"required":["text"],"additionalProperties":false},
		"outputSchema":{"type":"object","properties":{"untrusted":{"type":"boolean"},"text":{"type":"string"}}}`
	const want = `[
		{"name":"arinova_local_text_echo_back","description":"Says it again.",` + schemas + `,
			"annotations":{"readOnlyHint":true,"idempotentHint":true,"destructiveHint":false,"openWorldHint":false}},
		{"name":"arinova_local_a_shout","description":"Says it to all.",` + schemas + `,
			"annotations":{"readOnlyHint":false,"idempotentHint":false,"destructiveHint":true,"openWorldHint":true}}]`
	everyWay(t, func(t *testing.T, dial dial) {
		list, err := dial(echo(), nil).ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(parsed(t, want), parsed(t, marshalled(t, list.Tools))); diff != "" || list.CacheScope != "private" {
			t.Errorf("scope %q, tools:\n%s", list.CacheScope, diff)
		}
	})
}

func TestBothFormsOfAnAnswerAreComplete(t *testing.T) {
	partial := echoOut{Untrusted: true, Text: "half\n"}
	outcomes := map[string]struct {
		res  api.Response
		err  error
		want string
	}{
		"success": {res: api.Response{Status: api.Success, Result: jsontext.Value(`{"untrusted":true,"text":"a\"}\n<b>"}`)}, want: `{"untrusted":true,"text":"a\"}\n<b>"}`},
		"timeout": {
			res:  api.Response{Status: api.Failure, Error: action.Errorf(action.Timeout, "late").With(partial)},
			want: `{"error":{"code":"TIMEOUT","message":"late","details":{"untrusted":true,"text":"half\n"}}}`,
		},
		"stopped": {res: api.Response{Status: api.Cancelled, Error: action.Errorf(action.Cancelled, "stopped")}, want: `{"error":{"code":"CANCELLED","message":"stopped"}}`},
		"revoked": {err: action.Errorf(action.PermissionDenied, "no"), want: `{"error":{"code":"PERMISSION_DENIED","message":"no"}}`},
		"lost":    {err: api.ErrLost, want: `{"error":{"code":"FAILED","message":"` + api.ErrLost.Error() + `"}}`},
		"down":    {err: home.ErrNotRunning, want: `{"error":{"code":"UNAVAILABLE","message":"` + unanswered(home.ErrNotRunning).Message + `"}}`},
	}
	everyWay(t, func(t *testing.T, dial dial) {
		session := dial(callerFunc(func(_ context.Context, req api.Request) (api.Response, error) {
			return outcomes[req.Reason].res, outcomes[req.Reason].err
		}), nil)
		schema, err := toolsOf(registry())[0].OutputSchema.(*jsonschema.Schema).Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		for name, outcome := range outcomes {
			result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: echoTool, Meta: sdk.Meta{reasonKey: name}})
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if text := result.Content[0].(*sdk.TextContent).Text; text != outcome.want || result.IsError != (name != "success") {
				t.Errorf("%s: isError %v, text %s", name, result.IsError, text)
			}
			if diff := cmp.Diff(parsed(t, outcome.want), result.StructuredContent); diff != "" {
				t.Errorf("%s: structured content:\n%s", name, diff)
			}
			if err := schema.Validate(result.StructuredContent); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestUnknownToolReachesTheEngine(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		asked := make(chan string, 1)
		session := dial(callerFunc(func(_ context.Context, req api.Request) (api.Response, error) {
			asked <- req.Action
			return api.Response{Status: api.Failure, Error: action.Errorf(action.UnknownAction, "no such action")}, nil
		}), nil)
		if _, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "bash"}); err == nil || !strings.Contains(err.Error(), `no tool "bash"`) {
			t.Errorf("got %v", err)
		}
		if name := receive(t, "the call", asked); name != "bash" {
			t.Errorf("the engine was asked for %q", name)
		}
	})
}

func TestPanicIsAToolError(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		session := dial(callerFunc(func(context.Context, api.Request) (api.Response, error) { panic("oops") }), nil)
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: echoTool})
		if err != nil || !result.IsError || !strings.Contains(marshalled(t, result.StructuredContent), "oops") {
			t.Errorf("got %+v, %v", result, err)
		}
	})
}

func TestLongCallReportsProgressAndCanBeCancelled(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		calls, reports := make(stalled, 1), make(chan *sdk.ProgressNotificationParams, 100)
		session := dial(calls, &sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, req *sdk.ProgressNotificationClientRequest) { reports <- req.Params }})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go session.CallTool(ctx, &sdk.CallToolParams{Name: echoTool, Meta: sdk.Meta{"progressToken": "mine"}}) //nolint:errcheck // It is cancelled.
		call := receive(t, "the call", calls)
		if report := receive(t, "progress", reports); report.ProgressToken != "mine" || report.Progress <= 0 {
			t.Errorf("got %+v", report)
		}
		cancel()
		receive(t, "the call's end", call.Done())
	})
}

package mcp

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/api"
)

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func callLine(id int, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, echoTool, arguments)
}

func cancelLine(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func pingLine(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }

func pongLine(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{}}`, id) }

// exchange gives Serve all of its input at once, as a shell's pipe does, and returns the lines of its output.
func exchange(t *testing.T, caller Caller, input string) []string {
	t.Helper()
	var out bytes.Buffer
	if err := Serve(t.Context(), registry(), caller, strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' })
}

func TestArgumentsPassByteForByte(t *testing.T) {
	for _, arguments := range []string{
		`{"n": 12345678901234567890, "n":1e999,"text":"\u003c<\ud800` + "\xff" + `"}`, `"[\"a\"]"`, `[1]`,
	} {
		asked := make(chan api.Request, 2)
		caller := callerFunc(func(_ context.Context, req api.Request) (api.Response, error) {
			asked <- req
			return api.Response{Status: api.Success, Result: jsontext.Value(`{}`)}, nil
		})
		exchange(t, caller, initialize+"\n"+callLine(1, arguments))
		post(t.Context(), serveHTTP(t, caller), nil, callLine(1, arguments))
		for range cap(asked) {
			if req := receive(t, "the call", asked); string(req.Arguments) != arguments || req.Action != "arinova.local.text.echo_back" {
				t.Errorf("sent %s, and the engine got %s %s", arguments, req.Action, req.Arguments)
			}
		}
	}
}

func TestBadLineIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	for line, want := range map[string]string{
		`{"jsonrpc":"2.0","id":`:                 `"code":-32700`,
		`Content-Length: 2`:                      `"code":-32700`,
		`[]`:                                     `"code":-32600`,
		`{"id":1,"method":"ping"}`:               `"code":-32600`,
		`{"jsonrpc":"2.0","id":{},"method":"x"}`: `"code":-32600`,
		strings.Repeat("x", maxLineBytes+9000):   `over 16 MiB`,
	} {
		got := exchange(t, echo(), line+"\n"+pingLine(7)+"\n")
		if len(got) != 2 || !strings.Contains(got[0], want) || !strings.Contains(got[0], `"id":null`) || got[1] != pongLine(7) {
			t.Errorf("%.40s was answered with %q", line, got)
		}
	}
}

func TestLinesAsWindowsWritesThem(t *testing.T) {
	got := exchange(t, echo(), "\ufeff"+pingLine(1)+"\r\n\r\n"+pingLine(2))
	if slices.Sort(got); !slices.Equal(got, []string{pongLine(1), pongLine(2)}) {
		t.Errorf("got %q", got)
	}
}

func TestBatchIsAnsweredOnOneLine(t *testing.T) {
	got := exchange(t, echo(), "["+pingLine(1)+",5,"+cancelLine(9)+","+pingLine(2)+"]\n["+cancelLine(9)+"]\n")
	if len(got) != 1 || len(parsed(t, got[0]).([]any)) != 3 || !strings.Contains(got[0], pongLine(1)) || !strings.Contains(got[0], pongLine(2)) {
		t.Errorf("got %q", got)
	}
}

func TestNewProtocolMarksAResultComplete(t *testing.T) {
	got := exchange(t, echo(), `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+echoTool+`","arguments":{},`+
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`)
	if len(got) != 1 || !strings.Contains(got[0], `"resultType":"complete"`) {
		t.Errorf("got %q", got)
	}
}

func TestCancelledCallGetsNoAnswerAndEndOfInputEndsTheRest(t *testing.T) {
	calls := make(stalled, 2)
	requests, answers, ended := serveStreams(t, calls)
	output := make(chan []byte, 1)
	go func() {
		all, _ := io.ReadAll(answers)
		output <- all
	}()
	fmt.Fprintln(requests, initialize+"\n"+callLine(1, "{}"))
	first := receive(t, "the first call", calls)
	fmt.Fprintln(requests, callLine(2, "{}"))
	second := receive(t, "the second call", calls)

	fmt.Fprintln(requests, cancelLine(1))
	receive(t, "the first call's end", first.Done())
	if second.Err() != nil {
		t.Error("the other call was cancelled too")
	}
	_ = requests.Close()
	receive(t, "the second call's end", second.Done())
	if err := receive(t, "Serve", ended); err != nil {
		t.Error(err)
	}
	if got := string(receive(t, "the output", output)); strings.Contains(got, `"id":1`) {
		t.Errorf("the cancelled call was answered: %s", got)
	}
}

func TestClientThatStopsReadingEndsItsCalls(t *testing.T) {
	calls := make(stalled, 1)
	requests, answers, ended := serveStreams(t, calls)
	go fmt.Fprintln(requests, initialize+"\n"+callLine(1, "{}"))
	if _, err := bufio.NewReader(answers).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	call := receive(t, "the call", calls)
	_ = answers.Close()
	fmt.Fprintln(requests, pingLine(2))
	receive(t, "the call's end", call.Done())
	if err := receive(t, "Serve", ended); err == nil {
		t.Error("the broken stream was not reported")
	}
}

func FuzzServe(f *testing.F) {
	for _, seed := range []string{initialize + "\n" + callLine(1, `{}`), "[" + pingLine(1) + "," + pingLine(1) + "]", cancelLine(1), pongLine(3), "{\n[\n\xff", `{"jsonrpc":"2.0","id":1,"method":"tools/call"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		got := exchange(t, echo(), input+"\n"+`{"jsonrpc":"2.0","id":"the last","method":"ping"}`)
		if !slices.Contains(got, `{"jsonrpc":"2.0","id":"the last","result":{}}`) {
			t.Errorf("the session did not go on: %q", got)
		}
		for _, line := range got {
			if !jsontext.Value(line).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) {
				t.Errorf("a line is not JSON: %q", line)
			}
		}
	})
}

// BenchmarkServe is what the adapter adds to a call.
func BenchmarkServe(b *testing.B) {
	requests, answers, _ := serveStreams(b, echo())
	lines := bufio.NewScanner(answers)
	fmt.Fprintln(requests, initialize)
	lines.Scan()
	call := callLine(1, `{"command":"true"}`)
	b.ReportAllocs()
	for b.Loop() {
		fmt.Fprintln(requests, call)
		if !lines.Scan() {
			b.Fatal("no answer")
		}
	}
}

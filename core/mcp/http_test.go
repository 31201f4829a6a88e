package mcp

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"deskhand/core/api"
)

// post sends one message as a client of version 2025-03-26 does, and returns the answer's header and body.
func post(ctx context.Context, server *httptest.Server, header map[string]string, message string) (http.Header, string) {
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, strings.NewReader(message))
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for name, value := range header {
		req.Header.Set(name, value)
	}
	res, err := server.Client().Do(req)
	if err != nil {
		return nil, err.Error()
	}
	defer res.Body.Close()
	body, _ := io.ReadAll(res.Body)
	return res.Header, string(body)
}

func TestCancellationEndsOnlyThatClientsCall(t *testing.T) {
	calls := make(stalled, 1)
	server := serveHTTP(t, calls)
	session := func() string {
		header, _ := post(t.Context(), server, nil, initialize)
		return header.Get(sessionHeader)
	}
	first := session()
	clients := []map[string]string{
		{"Authorization": "Bearer a", sessionHeader: first},
		{"Authorization": "Bearer a", sessionHeader: session()},
		{"Authorization": "Bearer b", sessionHeader: first},
	}
	var underWay []context.Context
	answers := make(chan string, len(clients))
	for _, header := range clients {
		go func() {
			_, body := post(t.Context(), server, header, callLine(1, "{}"))
			answers <- body
		}()
		underWay = append(underWay, receive(t, "a call", calls))
	}
	for i, header := range clients {
		if underWay[i].Err() != nil {
			t.Errorf("another client cancelled the call of %v", header)
		}
		post(t.Context(), server, header, cancelLine(1))
		receive(t, "the call's end", underWay[i].Done())
		if body := receive(t, "the request's end", answers); body != "" {
			t.Errorf("the cancelled call was answered: %s", body)
		}
	}
}

func TestClosedRequestEndsTheCallAndLeavesNothing(t *testing.T) {
	calls := make(stalled, 1)
	h := Handler(registry(), func(*http.Request) Caller { return calls }).(*handler)
	server := httptest.NewServer(h)
	ctx, cancel := context.WithCancel(t.Context())
	go post(ctx, server, nil, callLine(1, "{}"))
	call := receive(t, "the call", calls)
	cancel()
	receive(t, "the call's end", call.Done())
	server.Close()
	for key := range h.underWay.Range {
		t.Errorf("%v is still kept", key)
	}
}

func TestBodyUpToTheEndpointsLimitIsTaken(t *testing.T) {
	arguments := `{"text":"` + strings.Repeat("x", api.MaxBodyBytes-1000) + `"}`
	if _, body := post(t.Context(), serveHTTP(t, echo()), nil, callLine(1, arguments)); !strings.Contains(body, arguments) {
		t.Errorf("got %.200s", body)
	}
}

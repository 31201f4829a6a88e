package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"deskhand/core/action"
	"deskhand/core/api"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// From this version on, a client cancels a call by closing its request.
	sessionless = "2026-07-28"
)

// Handler serves Streamable HTTP, and keeps nothing between requests.
// It must stand behind a guard that checks the token, Origin and Host, and bounds the body.
func Handler(registry action.Registry, callerOf func(*http.Request) Caller) http.Handler {
	return &handler{callerOf: callerOf, stream: sync.OnceValue(func() http.Handler {
		server := newServer(registry)
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server },
			&sdk.StreamableHTTPOptions{Stateless: true, MaxRequestBodyBytes: api.MaxBodyBytes})
	})}
}

type handler struct {
	callerOf func(*http.Request) Caller
	stream   func() http.Handler
	// underWay holds the context.CancelFunc of each call by its callKey.
	underWay sync.Map
}

// callKey names a call. Every client counts its requests from the start, and several may share a token.
type callKey struct {
	token, session string
	id             jsonrpc.ID
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	r = r.WithContext(withPeer(ctx, h.callerOf(r)))

	// An older client cancels by a second request, which a stateless SDK does not connect with the first.
	if r.Header.Get(versionHeader) < sessionless {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, "The request could not be read: "+err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		key := callKey{token: r.Header.Get("Authorization"), session: r.Header.Get(sessionHeader)}
		message, _ := decode(body) // The SDK answers what is not a request.
		if req, ok := message.(*jsonrpc.Request); ok {
			switch req.Method {
			case methodInitialize:
				// It only tells clients apart, so it needs no storage and stays good after a restart.
				w.Header().Set(sessionHeader, rand.Text())
			case methodCall:
				key.id = req.ID
				if _, taken := h.underWay.LoadOrStore(key, cancel); !taken {
					defer h.underWay.Delete(key)
				}
			case methodCancelled:
				key.id = cancelledID(req)
				if end, ok := h.underWay.Load(key); ok {
					end.(context.CancelFunc)()
				}
			}
		}
	}
	h.stream().ServeHTTP(w, r)
}

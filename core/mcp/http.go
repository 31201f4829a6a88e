package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"deskhand/core/action"
	"deskhand/core/api"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
)

// Handler serves Streamable HTTP, and keeps nothing between requests.
// It must stand behind a guard that checks the token, Origin and Host, and bounds the body.
func Handler(registry action.Registry, callerOf func(*http.Request) Caller) http.Handler {
	return &handler{registry: registry, callerOf: callerOf, stream: sync.OnceValue(func() http.Handler {
		server := newServer(registry)
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server },
			&sdk.StreamableHTTPOptions{Stateless: true, MaxRequestBodyBytes: api.MaxBodyBytes})
	})}
}

type handler struct {
	registry action.Registry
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
	var body bytes.Buffer
	if _, err := io.Copy(&body, r.Body); err != nil {
		http.Error(w, "The request could not be read: "+err.Error(), http.StatusBadRequest)
		return
	}
	if call, ok := readCall(body.Bytes()); ok && headersFit(r, call) {
		defer h.follow(w, r, call.request(), cancel)()
		h.serveCall(ctx, &responder{ResponseWriter: w}, r, call)
		return
	}
	message, _ := jsonrpc.DecodeMessage(body.Bytes()) // The SDK answers what is not a request.
	if req, ok := message.(*jsonrpc.Request); ok {
		defer h.follow(w, r, req, cancel)()
	}
	r = r.WithContext(withPeer(ctx, h.callerOf(r)))
	r.Body = io.NopCloser(&body)
	h.stream().ServeHTTP(w, r)
}

func (h *handler) serveCall(ctx context.Context, w *responder, r *http.Request, call directCall) {
	reply := call.respond(ctx, h.registry, h.callerOf(r), w.event)
	switch {
	case ctx.Err() != nil && r.Context().Err() == nil:
		// A client has forgotten a request that it cancelled, and takes an answer to it for a fault.
		w.startStream()
	case call.sessionless && reply.Error != nil && reply.Error.Code == jsonrpc.CodeInvalidParams:
		w.finish(http.StatusBadRequest, encode(reply))
	default:
		w.finish(http.StatusOK, encode(reply))
	}
}

// follow lets an older client cancel by a second request, which a stateless SDK does not connect with the first.
func (h *handler) follow(w http.ResponseWriter, r *http.Request, req *jsonrpc.Request, cancel context.CancelFunc) (forget func()) {
	forget = func() {}
	if r.Header.Get(versionHeader) >= sessionless {
		return forget
	}
	key := callKey{token: r.Header.Get("Authorization"), session: r.Header.Get(sessionHeader), id: req.ID}
	switch req.Method {
	case methodInitialize:
		// It only tells clients apart, so it needs no storage and stays good after a restart.
		w.Header().Set(sessionHeader, rand.Text())
	case methodCall:
		if _, taken := h.underWay.LoadOrStore(key, cancel); !taken {
			return func() { h.underWay.Delete(key) }
		}
	case methodCancelled:
		key.id = cancelledID(req)
		if end, ok := h.underWay.Load(key); ok {
			end.(context.CancelFunc)()
		}
	}
	return forget
}

// headersFit tells whether a call came as clients usually send one. The SDK judges any other.
func headersFit(r *http.Request, call directCall) bool {
	version, accepts := r.Header.Get(versionHeader), r.Header.Get("Accept")
	contentType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	if r.Method != http.MethodPost || contentType != "application/json" ||
		!strings.Contains(accepts, "application/json") || !strings.Contains(accepts, "text/event-stream") {
		return false
	}
	if call.sessionless {
		return version == sessionless && r.Header.Get("Mcp-Method") == methodCall && r.Header.Get("Mcp-Name") == call.Name
	}
	return version == "" || version < sessionless && slices.Contains(sdk.SupportedProtocolVersions(), version)
}

// A responder answers with plain JSON, unless a notification comes first and makes the answer a stream.
// A client that has gone ends the call by its request's context, so no write is checked.
type responder struct {
	http.ResponseWriter
	streaming bool
}

func (w *responder) startStream() {
	w.streaming = true
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache, no-transform")
}

func (w *responder) event(message []byte) {
	w.startStream()
	control := http.NewResponseController(w.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(api.StallLimit))
	_, _ = fmt.Fprintf(w, "event: message\ndata: %s\n\n", message)
	_ = control.Flush()
}

func (w *responder) finish(status int, message []byte) {
	if w.streaming {
		w.event(message)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(message)))
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(api.StallLimit))
	w.WriteHeader(status)
	_, _ = w.Write(message)
}

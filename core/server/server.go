// Package server is the loopback endpoint: one guard, and the routes behind it.
package server

import (
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/engine"
	"deskhand/core/mcp"
)

// New returns the server of an engine's actions, and of the owner's operations.
func New(e *engine.Engine, registry action.Registry, owner *Owner, log *slog.Logger) *http.Server {
	agents := newMux()
	agents.Handle("GET "+api.ManifestPath, &manifest{registry: registry, engine: e})
	agents.HandleFunc("POST "+api.CallPath, serveCall)
	agents.HandleFunc("POST "+api.CancelPath, serveCancel)
	agents.Handle(api.MCPPath, mcp.Handler(registry, func(r *http.Request) mcp.Caller { return visitOf(r).caller }))
	return &http.Server{
		Handler:                      &guard{engine: e, agents: agents, owner: owner.mux},
		ReadHeaderTimeout:            api.StallLimit,
		MaxHeaderBytes:               16 << 10,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
}

func newMux() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, http.StatusNotFound, action.Errorf(action.NotFound, "there is no route %.10s %.100q. Calls are POSTed to %s.", r.Method, r.URL.Path, api.CallPath))
	})
	return mux
}

func answer(w http.ResponseWriter, status int, body any) {
	data, err := json.Marshal(body, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		refuse(w, http.StatusInternalServerError, action.Errorf(action.Failed, "the answer could not be written: %v. Please report this.", err))
		return
	}
	send(w, status, append(data, '\n'))
}

func send(w http.ResponseWriter, status int, data []byte) {
	header := w.Header()
	header["Content-Type"] = []string{"application/json"}
	header["Content-Length"] = []string{strconv.Itoa(len(data))}
	if len(data) > smallBody { // A short one fits in the socket, whatever the client does.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(api.StallLimit))
	}
	w.WriteHeader(status)
	_, _ = w.Write(data) // The client has gone, and there is nobody to tell.
}

func refuse(w http.ResponseWriter, status int, reason *action.Error) {
	answer(w, status, api.Refusal{Error: reason})
}

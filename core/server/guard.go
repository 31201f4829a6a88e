package server

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"deskhand"
	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/engine"
)

// guard wraps every route. The token picks the routes, so an agent's can never reach the owner's.
type guard struct {
	engine        *engine.Engine
	agents, owner http.Handler
	bodies        bodies
}

// visit is what the guard learned of a request.
type visit struct {
	// caller is nil for the owner.
	caller *engine.Caller
	body   []byte
}

type visitKey struct{}

func visitOf(r *http.Request) *visit { return r.Context().Value(visitKey{}).(*visit) }

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, fromPage := r.Header["Origin"]; fromPage || !isLoopback(r.Host) {
		turnAway(w, http.StatusForbidden, action.Errorf(action.PermissionDenied,
			"web pages and other hosts may not call Deskhand. Connect to 127.0.0.1 or localhost, and send no Origin header."))
		return
	}
	if r.URL.Path == api.HealthPath && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
		hangUpAfter(w)
		answer(w, http.StatusOK, struct {
			Name    string `json:"name"`
			Version string `json:"version"`
		}{deskhand.App().Name, deskhand.App().Version})
		return
	}

	v, routes, token := &visit{}, g.agents, bearer(r)
	var known bool
	if strings.HasPrefix(r.URL.Path, api.OwnerPath) {
		routes, known = g.owner, g.engine.IsOwner(token)
	} else {
		v.caller = g.engine.Caller(token)
		known = v.caller != nil
	}
	if !known {
		w.Header().Set("WWW-Authenticate", "Bearer")
		turnAway(w, http.StatusUnauthorized, action.Errorf(action.PermissionDenied,
			`the token is missing, or is not one for this route. Send "Authorization: Bearer TOKEN"; the owner gets an agent's with `+"`deskhand agent token NAME`."))
		return
	}

	body, release, refusal := g.bodies.read(w, r, v.caller)
	defer release()
	if refusal != nil {
		turnAway(w, refusal.status, refusal.reason)
		return
	}
	v.body = body
	r = r.WithContext(context.WithValue(r.Context(), visitKey{}, v))
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	routes.ServeHTTP(w, r)
}

func turnAway(w http.ResponseWriter, status int, reason *action.Error) {
	hangUpAfter(w)
	refuse(w, status, reason)
}

// hangUpAfter keeps a client that has shown no token, or has misbehaved, from holding a connection.
func hangUpAfter(w http.ResponseWriter) {
	w.Header().Set("Connection", "close")
	// The server reads what is left of the body before it closes.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(time.Second))
}

func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return (err == nil && address.IsLoopback()) || strings.EqualFold(host, "localhost")
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

package server

import (
	"context"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/events"
)

// Owner is the routes of the owner API.
type Owner struct{ mux *http.ServeMux }

// NewOwner returns routes with the event stream, which ends when done closes. Handle adds the operations.
func NewOwner(feed *events.Feed, status func() api.Status, done <-chan struct{}) *Owner {
	o := &Owner{mux: newMux()}
	o.mux.HandleFunc("GET "+api.EventsPath, func(w http.ResponseWriter, r *http.Request) { stream(w, r, feed, status, done) })
	return o
}

// Handle serves an operation.
func Handle[In, Out any](o *Owner, op api.Op[In, Out], do func(context.Context, In) (Out, error)) {
	o.mux.HandleFunc("POST "+api.OwnerPath+string(op), func(w http.ResponseWriter, r *http.Request) {
		var in In
		if body := visitOf(r).body; len(body) > 0 {
			if err := json.Unmarshal(body, &in, json.RejectUnknownMembers(true)); err != nil {
				refuse(w, http.StatusBadRequest, action.Errorf(action.InvalidArguments, "the request does not fit %s: %v. If Deskhand was upgraded, restart it.", op, err))
				return
			}
		}
		out, err := do(r.Context(), in)
		if err != nil {
			refuse(w, http.StatusUnprocessableEntity, action.AsError(err))
			return
		}
		answer(w, http.StatusOK, out)
	})
}

// rest is the least time between two events, so that a busy engine does not keep its watchers busy too.
const rest = 100 * time.Millisecond

// stream sends the status as JSON Lines: now, and after each change. It sends nothing while nothing changes.
func stream(w http.ResponseWriter, r *http.Request, feed *events.Feed, status func() api.Status, done <-chan struct{}) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	control, lines := http.NewResponseController(w), jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true))
	for {
		changed := feed.Next()
		if json.MarshalEncode(lines, status()) != nil || control.Flush() != nil {
			return
		}
		time.Sleep(rest)
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		case <-done:
			return
		}
	}
}

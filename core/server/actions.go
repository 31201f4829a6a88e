package server

import (
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"

	"deskhand/core/action"
	"deskhand/core/api"
)

func serveCall(w http.ResponseWriter, r *http.Request) {
	v := visitOf(r)
	var req api.Request
	// A dryRun in another letter case must not be ignored, and so run for real.
	if err := json.Unmarshal(v.body, &req, api.Lenient(), json.MatchCaseInsensitiveNames(true)); err != nil {
		reason := notJSON()
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
			reason = action.Errorf(action.InvalidArguments, "%.100s has the wrong form. action, id and reason are strings, and dryRun is true or false.", wrong.JSONPointer.LastToken())
		}
		refuse(w, http.StatusBadRequest, reason)
		return
	}
	response, _ := v.caller.Call(r.Context(), req)
	answer(w, http.StatusOK, response)
}

func serveCancel(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	if err := visitOf(r).caller.Cancel(id); err != nil {
		refuse(w, http.StatusNotFound, action.AsError(err))
		return
	}
	answer(w, http.StatusOK, api.Ref{ID: id})
}

package server

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"deskhand"
	"deskhand/core/action"
	"deskhand/core/engine"
)

// manifest serves the registry. It lists every action, granted or not, so that a grant needs no client restart.
type manifest struct {
	registry action.Registry
	engine   *engine.Engine
}

type manifestAction struct {
	Name              string             `json:"name"`
	Version           string             `json:"version"`
	Description       string             `json:"description"`
	InputSchema       *jsonschema.Schema `json:"inputSchema"`
	OutputSchema      *jsonschema.Schema `json:"outputSchema"`
	MaxExecutionMs    int64              `json:"maxExecutionMs"`
	MaxArgumentsBytes int                `json:"maxArgumentsBytes"`
}

func (m *manifest) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	version, limits := deskhand.App().Version, m.engine.Limits()
	var body struct {
		ManifestVersion string           `json:"manifestVersion"`
		Actions         []manifestAction `json:"actions"`
	}
	body.ManifestVersion = version
	for _, a := range m.registry {
		body.Actions = append(body.Actions, manifestAction{
			Name: a.FullName(), Version: version, Description: a.Description, InputSchema: a.InputSchema(), OutputSchema: a.OutputSchema(),
			MaxExecutionMs: a.Deadline(limits).Milliseconds(), MaxArgumentsBytes: a.MaxArgumentsBytes,
		})
	}
	data, err := json.Marshal(body)
	if err != nil {
		refuse(w, http.StatusInternalServerError, action.AsError(err))
		return
	}
	sum := sha256.Sum256(data)
	w.Header().Set("ETag", `"`+hex.EncodeToString(sum[:12])+`"`)
	w.Header().Set("Content-Type", "application/json")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

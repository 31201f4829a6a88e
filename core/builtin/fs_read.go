package builtin

import (
	"context"
	"fmt"

	"deskhand/core/action"
	"deskhand/core/files"
	"deskhand/core/policy"
)

type readFileInput struct {
	Path     string `json:"path"`
	Line     int64  `json:"line,omitzero"     jsonschema:"First line"             min:"1"`
	Lines    int64  `json:"lines,omitzero"    jsonschema:"How many"               min:"1"`
	Offset   int64  `json:"offset,omitzero"   jsonschema:"First byte, not a line" min:"0"`
	Encoding string `json:"encoding,omitzero" jsonschema:"Such as big5, if lossy"`
}

type readFileResult struct {
	files.Page
	action.Untrusted
}

// Record keeps the file's content out of the history.
func (r readFileResult) Record() action.Record {
	return action.Record{Output: fmt.Sprintf("%d bytes", len(r.Content))}
}

func fsRead() *action.Action {
	return action.New(action.Info{
		Name:        "fs.read",
		Description: "Read a text file, up to 48 KiB a call. If truncated, go on with offset: nextOffset. A binary file gives only its size.",
		Needs:       policy.Files,
		ReadOnly:    true,
	}, func(_ context.Context, call *action.Call, in readFileInput) (action.Plan[readFileResult], error) {
		read, err := files.PrepareRead(call.Folders, files.Read{Path: in.Path, Encoding: in.Encoding, Line: in.Line, Lines: in.Lines, Offset: in.Offset, DryRun: call.DryRun})
		return action.Plan[readFileResult]{Run: func(ctx context.Context) (readFileResult, error) {
			page, err := read(ctx)
			return readFileResult{Page: page}, err
		}}, err
	})
}

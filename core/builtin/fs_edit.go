package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/files"
	"deskhand/core/policy"
)

type editFileInput struct {
	Path     string `json:"path"`
	Old      string `json:"old"               history:"size" jsonschema:"Exact text; LF also matches CRLF"`
	New      string `json:"new"               history:"size"`
	All      bool   `json:"all,omitzero"      jsonschema:"Replace every occurrence"`
	Encoding string `json:"encoding,omitzero" jsonschema:"The file's, if not UTF-8"`
}

type editFileResult struct {
	Replacements int `json:"replacements"`
}

func fsEdit() *action.Action {
	return action.New(action.Info{
		Name:              "fs.edit",
		Description:       "Replace old with new in a text file, and change nothing else. old must occur exactly once, unless all is set.",
		Needs:             policy.Files,
		MaxArgumentsBytes: maxContentBytes,
		Destructive:       true,
	}, func(_ context.Context, call *action.Call, in editFileInput) (action.Plan[editFileResult], error) {
		edit, err := files.PrepareEdit(call.Folders, files.Edit{Path: in.Path, Encoding: in.Encoding, Old: in.Old, New: in.New, All: in.All, DryRun: call.DryRun})
		return action.Plan[editFileResult]{Run: func(ctx context.Context) (editFileResult, error) {
			count, err := edit(ctx)
			return editFileResult{Replacements: count}, err
		}}, err
	})
}

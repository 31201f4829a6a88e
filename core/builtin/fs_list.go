package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/files"
	"deskhand/core/policy"
)

type listFilesInput struct {
	Path  string `json:"path"           jsonschema:"\".\" is your first approved folder"`
	Glob  string `json:"glob,omitzero"  jsonschema:"*.go here, **/*.{c,h} at any depth; skips .git and links"`
	Sort  string `json:"sort,omitzero"  jsonschema:"Largest or newest first"                                  enum:"name,size,modified"`
	Limit int    `json:"limit,omitzero" jsonschema:"Default 200"                                              min:"1"`
}

type listFilesResult struct {
	files.Listing
	action.Untrusted
}

func fsList() *action.Action {
	return action.New(action.Info{
		Name:        "fs.list",
		Description: "List a folder, or find files by glob. Sorted, then cut to limit.",
		Needs:       policy.Files,
		ReadOnly:    true,
	}, func(_ context.Context, call *action.Call, in listFilesInput) (action.Plan[listFilesResult], error) {
		list, err := files.PrepareList(call.Folders, files.List(in))
		return action.Plan[listFilesResult]{Run: func(ctx context.Context) (listFilesResult, error) {
			listing, err := list(ctx)
			return listFilesResult{Listing: listing}, err
		}}, err
	})
}

package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/files"
	"deskhand/core/jobs"
	"deskhand/core/policy"
)

// maxContentBytes lets a file's text take all that the endpoint accepts.
const maxContentBytes = 8 << 20

type writeFileInput struct {
	Path     string  `json:"path"`
	Content  *string `json:"content,omitzero"  history:"size"`
	FromJob  string  `json:"fromJob,omitzero"  jsonschema:"Instead of content: the jobId of a finished command, to save its whole stdout"`
	Mode     string  `json:"mode,omitzero"     jsonschema:"The default, create, fails if the file exists" enum:"create,overwrite,append"`
	Encoding string  `json:"encoding,omitzero" jsonschema:"Default UTF-8"`
}

type writeFileResult struct {
	Bytes int `json:"bytes"`
}

func fsWrite(commands *jobs.Table) *action.Action {
	return action.New(action.Info{
		Name:              "fs.write",
		Description:       "Write a file in an approved folder, making missing folders. Stands in for > and >>.",
		Needs:             policy.Files,
		MaxArgumentsBytes: maxContentBytes,
		Destructive:       true,
	}, func(_ context.Context, call *action.Call, in writeFileInput) (plan action.Plan[writeFileResult], err error) {
		w := files.Write{Path: in.Path, Encoding: in.Encoding, Mode: files.Mode(in.Mode), Text: in.Content, DryRun: call.DryRun}
		switch {
		case (in.Content == nil) == (in.FromJob == ""):
			return plan, action.Errorf(action.InvalidArguments, `pass either content or fromJob: {"path":"notes.txt","content":"text"}`)
		case in.FromJob != "" && in.Encoding != "":
			return plan, action.Errorf(action.InvalidArguments, "fromJob saves the command's bytes as they are. Leave out encoding.")
		case in.FromJob != "":
			if w.Bytes, err = commands.Stdout(call.Agent.Name, in.FromJob); err != nil {
				return plan, err
			}
		}
		write, err := files.PrepareWrite(call.Folders, w)
		plan.Run = func(ctx context.Context) (writeFileResult, error) {
			written, err := write(ctx)
			return writeFileResult{Bytes: written}, err
		}
		return plan, err
	})
}

package builtin

import (
	"context"
	"runtime"

	"deskhand/core/action"
	"deskhand/core/policy"
)

type agentInfoResult struct {
	Name         string              `json:"name"`
	OS           string              `json:"os"`
	Capabilities []policy.Capability `json:"capabilities"`
	Cwd          string              `json:"cwd"`
	Folders      []string            `json:"folders"`
	ReadFolders  []string            `json:"readFolders"`
	Commands     policy.CommandMode  `json:"commands"`
	CommandList  []string            `json:"commandList"`
	PassEnv      []string            `json:"passEnv"`
}

func agentInfo() *action.Action {
	return action.New(action.Info{
		Name:        "agent.info",
		Description: "Tell the operating system, and what the owner lets you do: capabilities, approved folders, default cwd and command list.",
		ReadOnly:    true, Idempotent: true,
	}, func(_ context.Context, call *action.Call, _ noArguments) (action.Plan[agentInfoResult], error) {
		return action.Plan[agentInfoResult]{Run: func(context.Context) (agentInfoResult, error) {
			a := call.Agent
			info := agentInfoResult{
				Name: a.Name, OS: runtime.GOOS, Capabilities: a.Capabilities, Cwd: call.Folders.Start(),
				Folders: a.Folders, ReadFolders: a.ReadFolders, Commands: a.Commands, PassEnv: a.PassEnv,
			}
			for _, entry := range a.CommandList {
				info.CommandList = append(info.CommandList, entry.String())
			}
			return info, nil
		}}, nil
	})
}

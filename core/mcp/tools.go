package mcp

import (
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"deskhand/core/action"
)

// toolName has no dots, which some models' providers refuse in a tool's name.
func toolName(a *action.Action) string { return strings.ReplaceAll(a.FullName(), ".", "_") }

// actionName returns any name that is not a tool's as it came, for the engine to judge.
func actionName(registry action.Registry, tool string) string {
	for _, a := range registry {
		if len(action.Prefix)+len(a.Name) == len(tool) && toolName(a) == tool {
			return a.FullName()
		}
	}
	return tool
}

func toolsOf(registry action.Registry) []*sdk.Tool {
	tools := make([]*sdk.Tool, len(registry))
	for i, a := range registry {
		// Some clients hold an error's structured content against this schema too, and it has none of a result's fields.
		output := *a.OutputSchema()
		output.Required = nil
		hints := &sdk.ToolAnnotations{ReadOnlyHint: a.ReadOnly, IdempotentHint: a.Idempotent, DestructiveHint: &a.Destructive, OpenWorldHint: &a.OpenWorld}
		tools[i] = &sdk.Tool{Name: toolName(a), Description: a.Description, InputSchema: a.InputSchema(), OutputSchema: &output, Annotations: hints}
	}
	return tools
}

package mcp

import (
	"context"
	"os"

	"deskhand/core/action"
)

// ServeProcess is Serve on the standard streams of a process that has no other work.
func ServeProcess(ctx context.Context, registry action.Registry, caller Caller) error {
	return Serve(ctx, registry, caller, os.Stdin, os.Stdout)
}

//go:build unix

package mcp

import (
	"context"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"

	"deskhand/core/action"
	"deskhand/platform/slack"
)

// ServeProcess is Serve on the standard streams of a process that has no other work.
//
// A call passes through several goroutines, and waking a thread for each costs more than all that they do.
// One thread does for them all, as long as it never blocks on a stream.
func ServeProcess(ctx context.Context, registry action.Registry, caller Caller) error {
	if !isPipe(os.Stdin) || !isPipe(os.Stdout) {
		return Serve(ctx, registry, caller, os.Stdin, os.Stdout)
	}
	for _, fd := range []int{syscall.Stdin, syscall.Stdout} {
		if err := syscall.SetNonblock(fd, true); err != nil {
			return err
		}
		defer syscall.SetNonblock(fd, false) //nolint:errcheck // It is for a shell that shares the pipe.
	}
	runtime.GOMAXPROCS(1)
	slack.Widen(time.Millisecond)
	in, out := os.NewFile(uintptr(syscall.Stdin), "stdin"), os.NewFile(uintptr(syscall.Stdout), "stdout")
	return Serve(ctx, registry, caller, in, out)
}

// isPipe includes the socket that Node.js gives a child in place of one.
func isPipe(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
}

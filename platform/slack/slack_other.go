//go:build !linux

package slack

import (
	"os/exec"
	"time"
)

func widen(time.Duration) {}

func restore() {}

func start(cmd *exec.Cmd) error { return cmd.Start() }

//go:build linux

package wayland_test

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"deskhand/platform"
	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/wayland"
	"deskhand/test/desktop"
)

// compositor starts a session whose Wayland socket hands each client to serve.
func compositor(t *testing.T, serve func(net.Conn)) *desktop.Session {
	s := desktop.NewSession(t)
	listener, err := net.Listen("unix", filepath.Join(s.Getenv("XDG_RUNTIME_DIR"), "wayland-0"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			serve(client)
			_ = client.Close()
		}
	}()
	return s
}

func TestNewDoesNotWaitForTheEnvironment(t *testing.T) {
	wayland.New(func() []string {
		t.Error("the environment was read")
		return nil
	})
}

func TestNoCompositorIsNoDisplay(t *testing.T) {
	windows := wayland.New(desktop.NewSession(t).Env)
	if _, err := windows.List(t.Context()); !errors.As(err, new(*adapter.NoDisplayError)) {
		t.Errorf("got %v, want a NoDisplayError", err)
	}
	if name := windows.Name(); name != "Wayland" {
		t.Errorf("the adapter is named %q", name)
	}
}

func TestAnotherKindOfCompositorIsUnavailable(t *testing.T) {
	s := compositor(t, func(client net.Conn) {
		// After get_registry and sync, each of three words, the callback is done with no global announced.
		var requests [6]uint32
		if binary.Read(client, binary.NativeEndian, &requests) == nil {
			_ = binary.Write(client, binary.NativeEndian, [3]uint32{requests[5], 12 << 16, 0})
			_, _ = io.Copy(io.Discard, client)
		}
	})
	_, err := wayland.New(s.Env).List(t.Context())
	unavailable, ok := errors.AsType[*platform.UnavailableError](err)
	if !ok || errors.As(err, new(*adapter.NoDisplayError)) || !strings.Contains(unavailable.Reason, "does not show its windows") {
		t.Errorf("got %v, want to hear that this desktop hides its windows", err)
	}
}

func TestACompositorThatHangsCostsOnlyTheDeadline(t *testing.T) {
	s := compositor(t, func(client net.Conn) { _, _ = io.Copy(io.Discard, client) })
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := wayland.New(s.Env).List(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
}

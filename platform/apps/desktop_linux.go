package apps

import (
	"context"

	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/entries"
	"deskhand/platform/apps/wayland"
	"deskhand/platform/apps/x11"
	"deskhand/platform/proc"
)

func system(env func() []string) (adapter.Windows, adapter.Catalog) {
	return &linuxWindows{env: env, x11: x11.New(env), wayland: wayland.New(env)}, entries.New(env)
}

// linuxWindows hands each call to the adapter for the session's kind, which New cannot wait to learn.
type linuxWindows struct {
	env          func() []string
	x11, wayland adapter.Windows
}

// adapter never falls back from Wayland, where DISPLAY leads only to the few windows of XWayland.
func (l *linuxWindows) adapter() adapter.Windows {
	if env := l.env(); proc.Getenv(env, "WAYLAND_DISPLAY") != "" || proc.Getenv(env, "XDG_SESSION_TYPE") == "wayland" {
		return l.wayland
	}
	return l.x11
}

func (l *linuxWindows) Name() string { return l.adapter().Name() }

func (l *linuxWindows) List(ctx context.Context) ([]adapter.Window, error) {
	windows, err := l.adapter().List(ctx)
	entries.AddProcessKeys(windows)
	return windows, err
}

func (l *linuxWindows) Activate(ctx context.Context, w adapter.Window) error {
	return l.adapter().Activate(ctx, w)
}

func (l *linuxWindows) Close(ctx context.Context, w adapter.Window) error {
	return l.adapter().Close(ctx, w)
}

func (l *linuxWindows) Watch(ctx context.Context) (<-chan struct{}, error) {
	return l.adapter().Watch(ctx)
}

func (l *linuxWindows) Disconnect() {
	for _, windows := range []adapter.Windows{l.x11, l.wayland} {
		if connected, ok := windows.(adapter.Connected); ok {
			connected.Disconnect()
		}
	}
}

package apps

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"deskhand/platform/apps/adapter"
)

// fake is a desktop that can misbehave in ways that a real one does not on demand. By default it ignores every request.
type fake struct {
	entries []adapter.Entry
	// unseen fails every look at the windows.
	unseen              error
	onActivate, onClose func(adapter.Window) error
	onLaunch            func() adapter.Launch

	mu       sync.Mutex
	windows  []adapter.Window
	watchers []chan struct{}
	requests []string
}

func (f *fake) desktop() *Desktop {
	const brief = 30 * time.Millisecond
	return &Desktop{env: func() []string { return nil }, windows: f, catalog: f, waits: waits{brief, brief, brief, brief}}
}

func (f *fake) show(windows ...adapter.Window) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.windows = windows
	for _, watcher := range f.watchers {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
}

func (*fake) Name() string { return "fake" }

func (f *fake) Entries(context.Context) ([]adapter.Entry, error) { return f.entries, nil }

func (f *fake) List(context.Context) ([]adapter.Window, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.windows), f.unseen
}

func (f *fake) Watch(context.Context) (<-chan struct{}, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	watcher := make(chan struct{}, 1)
	f.watchers = append(f.watchers, watcher)
	return watcher, f.unseen
}

func (f *fake) note(request string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests = append(f.requests, request)
}

func (f *fake) ask(verb string, w adapter.Window, answer func(adapter.Window) error) error {
	f.note(verb + " " + w.ID)
	if answer == nil {
		return nil
	}
	return answer(w)
}

func (f *fake) Activate(_ context.Context, w adapter.Window) error {
	return f.ask("activate", w, f.onActivate)
}

func (f *fake) Close(_ context.Context, w adapter.Window) error { return f.ask("close", w, f.onClose) }

func (f *fake) Launch(_ context.Context, e adapter.Entry, _ []string) (adapter.Launch, error) {
	f.note("launch " + e.ID)
	if f.onLaunch == nil {
		return adapter.Launch{}, nil
	}
	return f.onLaunch(), nil
}

func (f *fake) wantRequests(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(f.requests, want) {
		t.Errorf("the desktop was asked %q, want %q", f.requests, want)
	}
}

func entry(id, name string, keys ...string) adapter.Entry {
	return adapter.Entry{ID: id, Name: name, Keys: append(keys, id)}
}

func window(id string, keys ...string) adapter.Window {
	return adapter.Window{ID: id, Title: "title of " + id, PID: 100, Keys: keys}
}

func exitedWith(err error) adapter.Launch {
	exited := make(chan error, 1)
	exited <- err
	return adapter.Launch{PID: 100, Exited: exited}
}

func do[In, Outcome any](t *testing.T, plan func(context.Context, In) (Step[Outcome], error), in In) (outcome Outcome, err error) {
	step, err := plan(t.Context(), in)
	if err != nil {
		return outcome, err
	}
	return step(t.Context())
}

func wantKind(t *testing.T, err error, kind Kind) Error {
	t.Helper()
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Kind != kind {
		t.Fatalf("got %v, want %s", err, kind)
	}
	return *failure
}

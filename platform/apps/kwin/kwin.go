// Package kwin sees and handles windows on KDE Plasma 5 and 6, through a KWin script that is loaded only while a call lasts.
package kwin

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/wayland/session"
)

// Service is KWin's name on the session bus.
const Service = "org.kde.KWin"

type kwin struct{ env func() []string }

// New returns KWin's windows. It holds nothing between calls.
func New(env func() []string) adapter.Windows { return &kwin{env: env} }

func (*kwin) Name() string { return "KWin" }

func (k *kwin) List(ctx context.Context) ([]adapter.Window, error) {
	answer, err := k.ask(ctx, "list", "")
	if err != nil {
		return nil, err
	}
	var seen []struct {
		ID, Title                    string
		Active                       bool
		PID                          int
		DesktopFile, Class, Instance string
	}
	if err := json.Unmarshal([]byte(answer), &seen); err != nil {
		return nil, err
	}
	list := make([]adapter.Window, len(seen))
	for i, s := range seen {
		list[i] = adapter.Window{
			ID: s.ID, Title: s.Title, Active: s.Active, PID: max(s.PID, 0),
			Keys:    session.Keys(s.DesktopFile, s.Class, s.Instance),
			AppName: cmp.Or(s.Class, s.Instance),
			Shell:   strings.TrimPrefix(s.Class, "org.kde.") == "plasmashell",
		}
	}
	return list, nil
}

func (k *kwin) Activate(ctx context.Context, window adapter.Window) error {
	_, err := k.ask(ctx, "activate", window.ID)
	return err
}

func (k *kwin) Close(ctx context.Context, window adapter.Window) error {
	_, err := k.ask(ctx, "close", window.ID)
	return err
}

func (k *kwin) Watch(ctx context.Context) (<-chan struct{}, error) {
	s, err := newScript(ctx, k.env())
	if err != nil {
		return nil, err
	}
	if _, err := s.run(ctx, "watch", ""); err != nil {
		s.unload(ctx)
		return nil, err
	}
	go func() {
		defer s.release()
		select {
		case <-ctx.Done():
		case <-s.ended:
			s.changes.Signal()
		}
	}()
	return s.changes, nil
}

func (k *kwin) ask(ctx context.Context, verb, id string) (string, error) {
	s, err := newScript(ctx, k.env())
	if err != nil {
		return "", err
	}
	defer s.unload(ctx)
	return s.run(ctx, verb, id)
}

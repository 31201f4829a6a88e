package kwin

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"deskhand/platform/apps/wayland/session"
)

//go:embed windows.js
var source string

const (
	scripting      = "org.kde.kwin.Scripting."
	releaseTimeout = time.Second
)

// script is one run of windows.js. It has a bus connection to itself, by whose end the script knows that Deskhand is gone.
type script struct {
	conn    *dbus.Conn
	loader  dbus.BusObject
	folder  string
	plugin  string
	changes session.Changes
	answers chan answer
	// released is closed to tell a watching script to stop.
	released chan struct{}
	// ended is closed when KWin ends.
	ended <-chan struct{}
	// started is set, in the order in which messages arrive, by the script's first call.
	started atomic.Bool
}

type answer struct{ json, failure string }

func newScript(ctx context.Context, env session.Env) (s *script, err error) {
	s = &script{folder: env.Get("XDG_RUNTIME_DIR"), changes: session.NewChanges(), answers: make(chan answer, 1), released: make(chan struct{})}
	s.conn, err = env.Bus(ctx, dbus.WithIncomingInterceptor(func(m *dbus.Message) {
		if m.Type == dbus.TypeMethodCall {
			s.started.Store(true)
		}
	}))
	if err != nil {
		return nil, err
	}
	s.loader = s.conn.Object(Service, "/Scripting")
	s.plugin = "deskhand" + s.conn.Names()[0]
	return s, nil
}

// run has KWin carry out one of the script's requests, and returns the answer as JSON.
func (s *script) run(ctx context.Context, verb, id string) (_ string, err error) {
	err = s.conn.ExportMethodTable(map[string]any{
		"Request": func() (string, string, *dbus.Error) { return verb, id, nil },
		"Changed": func() *dbus.Error { s.changes.Signal(); return nil },
		"Wait": func() *dbus.Error {
			select {
			case <-s.released:
			case <-s.conn.Context().Done():
			}
			return nil
		},
		"Answer": func(json, failure string) *dbus.Error {
			select {
			case s.answers <- answer{json, failure}:
			default:
			}
			return nil
		},
	}, "/", "app.deskhand.KWin")
	if err != nil {
		return "", err
	}
	if s.ended, err = session.Ended(ctx, s.conn, Service); err != nil {
		return "", err
	}
	file, err := s.write()
	defer os.Remove(file)
	if err != nil {
		return "", err
	}
	if err := s.start(ctx, file); err != nil {
		return "", err
	}
	return s.await(ctx)
}

func (s *script) await(ctx context.Context) (string, error) {
	select {
	case a := <-s.answers:
		if a.failure != "" {
			return "", fmt.Errorf("its script failed with %q", a.failure)
		}
		return a.json, nil
	case <-s.ended:
		return "", errors.New("it ended")
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// write saves the script, since KWin loads only files. Nothing is added but the name that the bus gave this connection.
func (s *script) write() (string, error) {
	file, err := os.CreateTemp(s.folder, "deskhand-*.js")
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintf(file, "%s\nvar watchdog = serve(%q, %q);\n", source, s.conn.Names()[0], s.plugin)
	return file.Name(), errors.Join(err, file.Close())
}

func (s *script) start(ctx context.Context, file string) error {
	var number int32
	if err := session.Call(ctx, s.loader, scripting+"loadScript", file, s.plugin).Store(&number); err != nil {
		return err
	}
	for _, plasma6Then5 := range []string{"/Scripting/Script%d", "/%d"} {
		object := s.conn.Object(Service, dbus.ObjectPath(fmt.Sprintf(plasma6Then5, number)))
		if session.Call(ctx, object, "org.kde.kwin.Script.run").Err == nil {
			break
		}
	}
	if s.started.Load() {
		return nil
	}
	// KWin numbers a script by the count of scripts, so after one was unloaded the number may be another's.
	// What still reaches ours is the slower call that starts them all.
	return session.Call(ctx, s.loader, scripting+"start").Err
}

// release lets a watching script tidy up, and then unloads it.
func (s *script) release() {
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	close(s.released)
	_, _ = s.await(ctx) // It is unloaded either way.
	s.unload(ctx)
}

// unload takes the script out of KWin. After ctx has ended the request is still sent, but not waited for.
func (s *script) unload(ctx context.Context) {
	call := s.loader.Go(scripting+"unloadScript", dbus.FlagNoAutoStart, nil, s.plugin)
	select {
	case <-call.Done:
	case <-ctx.Done():
	}
	_ = s.conn.Close()
}

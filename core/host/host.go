// Package host starts and stops an engine with all its parts.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"gopkg.in/natefinch/lumberjack.v2"

	"deskhand"
	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/builtin"
	"deskhand/core/childenv"
	"deskhand/core/engine"
	"deskhand/core/events"
	"deskhand/core/history"
	"deskhand/core/home"
	"deskhand/core/jobs"
	"deskhand/core/notifications"
	"deskhand/core/server"
	"deskhand/core/settings"
	"deskhand/platform/apps"
	"deskhand/platform/browse"
	"deskhand/platform/notify"
	"deskhand/platform/proc"
	"deskhand/platform/self"
	"deskhand/platform/slack"
	"deskhand/platform/userenv"
)

// Modes are the child modes that a program with a host must dispatch.
func Modes() []self.Mode { return []self.Mode{proc.Mode(), browse.Mode(), notify.Mode()} }

// Options say how to start.
type Options struct {
	Dir home.Dir
	// Port is the one in the settings if nil. 0 picks a free one.
	Port *int
	// LoginEnv asks the login shell for the owner's environment, which a desktop launch lacks.
	LoginEnv bool
}

// Host is a running engine with its endpoint.
type Host struct {
	dir  home.Dir
	url  string
	env  func() []string
	log  *slog.Logger
	feed events.Feed

	settings *settings.File
	history  *history.Store
	jobs     *jobs.Table
	desktop  *apps.Desktop
	sender   *notifications.Sender
	engine   *engine.Engine
	server   *http.Server

	// undo holds a step for each part that has started. Stopping takes them last first.
	undo      []func()
	stopping  sync.Once
	done      chan struct{}
	leftovers []api.Job
}

// Start returns a host that is answering. The error is home.ErrInUse if another has the data folder.
func Start(options Options) (*Host, error) {
	if err := api.CheckOwner(); err != nil {
		return nil, err
	}
	slack.Widen(2 * time.Millisecond) // With more, a call that blocks in the kernel would hold up the others.
	h := &Host{dir: options.Dir, done: make(chan struct{})}
	if err := h.start(options); err != nil {
		h.stop()
		return nil, err
	}
	return h, nil
}

func (h *Host) start(options Options) error {
	claim, err := h.dir.Claim()
	if err != nil {
		return err
	}
	h.undo = append(h.undo, claim.Release)
	logFile := &lumberjack.Logger{Filename: h.dir.Log(), MaxSize: 1, MaxBackups: 1}
	h.log = slog.New(slog.NewTextHandler(logFile, nil))
	h.undo = append(h.undo, func() { _ = logFile.Close() })

	registry, err := h.assemble(options)
	if err != nil {
		return err
	}
	listener, err := h.listen(*cmp.Or(options.Port, new(h.settings.Current().Port)))
	if err != nil {
		return err
	}
	h.url = "http://" + listener.Addr().String()
	h.server = server.New(h.engine, registry, h.ownerRoutes(), h.log)
	h.undo = append(h.undo, func() {
		claim.Withdraw()
		_ = listener.Close()
	})
	h.watchForUpgrade()
	if err := claim.Publish(h.url); err != nil {
		return err
	}
	// Connections have queued until now, so that a quit cannot meet a start that is half done.
	go func() {
		if err := h.server.Serve(listener); !errors.Is(err, net.ErrClosed) && !errors.Is(err, http.ErrServerClosed) {
			h.log.Error("the endpoint failed", "error", err)
			h.stop()
		}
	}()
	h.log.Info("started", "version", deskhand.App().Version, "url", h.url)
	return nil
}

// assemble makes the engine and all that is beneath it.
func (h *Host) assemble(options Options) (action.Registry, error) {
	layout, err := h.dir.Layout()
	if err != nil {
		return nil, err
	}
	if h.settings, err = settings.Open(h.dir.Settings()); err != nil {
		return nil, err
	}
	h.undo = append(h.undo, func() {
		if err := h.settings.Close(); err != nil {
			h.log.Error("a change of the settings is lost", "error", err)
		}
	})
	if h.history, err = history.Open(h.dir.History(), time.Duration(h.settings.Current().Retention), &h.feed, h.log); err != nil {
		return nil, err
	}
	h.undo = append(h.undo, h.history.Close)

	if h.env = userenv.Own(); options.LoginEnv {
		h.env = userenv.Login()
	}
	h.desktop = apps.New(h.env)
	h.undo = append(h.undo, func() { _ = h.desktop.Close() })
	h.jobs = jobs.NewTable(proc.NewRunner(), &h.feed)
	h.sender = notifications.NewSender(h.history, h.settings, h.env, h.log)
	childEnv := childenv.New(h.env)
	registry := builtin.Registry(builtin.Services{Jobs: h.jobs, ChildEnv: childEnv, Desktop: h.desktop, Notifications: h.sender, OwnerEnv: h.env})
	h.engine, err = engine.New(engine.Parts{
		Dir: h.dir, Layout: layout, Registry: registry, Settings: h.settings, History: h.history,
		Jobs: h.jobs, Env: childEnv, Feed: &h.feed, Log: h.log, Tell: h.sender.Tell,
	})
	if err != nil {
		return nil, err
	}
	h.undo = append(h.undo, func() { h.leftovers = h.engine.Close() })
	return registry, nil
}

func (h *Host) listen(port int) (net.Listener, error) {
	if port < 0 || port > math.MaxUint16 {
		return nil, fmt.Errorf("%d is not a port. Use a number up to 65535, or 0 for any free port", port)
	}
	// Loopback needs no keep-alive probes, and they would wake the computer.
	config := net.ListenConfig{KeepAlive: -1}
	listener, err := config.Listen(context.Background(), "tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err == nil {
		return listener, nil
	}
	if listener, err = config.Listen(context.Background(), "tcp4", "127.0.0.1:0"); err != nil {
		return nil, fmt.Errorf("no port can be opened: %w. Check that this program may use the loopback network", err)
	}
	h.feed.Notice(api.PortTaken, fmt.Sprintf("Port %d is taken, so Deskhand answers at http://%s until it starts again. "+
		"Agents that were given the old address need this one.", port, listener.Addr()))
	return listener, nil
}

// URL is where the endpoint answers.
func (h *Host) URL() string { return h.url }

// Status returns the engine's state now.
func (h *Host) Status() api.Status {
	status := api.Status{Name: deskhand.App().Name, Version: deskhand.App().Version, URL: h.url, PID: os.Getpid(), Home: string(h.dir)}
	h.engine.Fill(&status)
	return status
}

// Notice sets a notice for the owner, or with no message takes it back.
func (h *Host) Notice(kind api.NoticeKind, message string) { h.feed.Notice(kind, message) }

// Notify shows a desktop notification of Deskhand's own.
func (h *Host) Notify(title, body string) { h.sender.Tell(title, body) }

// Done closes once the engine has stopped. Close must still be called.
func (h *Host) Done() <-chan struct{} { return h.done }

// stop ends everything but the open connections, so that another engine can start as soon as a quit is answered.
func (h *Host) stop() {
	h.stopping.Do(func() {
		for _, step := range slices.Backward(h.undo) {
			step()
		}
		close(h.done)
	})
}

// Close ends every call and job, and returns the leftovers, which it leaves running.
func (h *Host) Close() []api.Job {
	h.stop()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if h.server.Shutdown(ctx) != nil {
		_ = h.server.Close() // Those that remain are not taking their answers.
	}
	return h.leftovers
}

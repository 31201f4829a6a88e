// Package resident is the life of the tray app's process: it holds the engine, shows the tray, and opens the window.
package resident

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"deskhand/core/api"
	"deskhand/core/home"
	"deskhand/core/host"
	"deskhand/core/text"
	"deskhand/gui/screen"
	"deskhand/gui/tray"
	"deskhand/gui/words"
	"deskhand/platform/trayhost"
)

// panelPatience is how long after us a panel may start at login, before the window opens in place of the icon.
const panelPatience = 8 * time.Second

// Options are the tray app's flags.
type Options struct {
	// Port is nil for the one in the settings.
	Port       *int
	Background bool
}

// Run returns when the app has quit. It must be called from the goroutine of main.
func Run(options Options) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	client, err := api.Owner(dir)
	if err != nil {
		return err
	}
	defer client.Close()
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display to show a tray icon or a window on. Use `deskhand serve` to run without them")
	}
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	engine, err := host.Start(host.Options{Dir: dir, Port: options.Port, LoginEnv: true})
	switch {
	case errors.Is(err, home.ErrInUse) && options.Background:
		return nil
	case errors.Is(err, home.ErrInUse):
		_, err = screen.Open(dir, screen.Any)
		return err
	case err != nil:
		showProblem(signalled, dir, err)
		return err
	}
	a := &app{engine: engine, client: client, windows: windows{dir: dir}}
	a.run(signalled, options.Background)
	return nil
}

type app struct {
	engine  *host.Host
	client  *api.Client
	windows windows

	quit  sync.Once
	ended context.CancelFunc
}

func (a *app) run(signalled context.Context, background bool) {
	var ctx context.Context
	ctx, a.ended = context.WithCancel(context.Background())
	go func() {
		select {
		case <-signalled.Done():
		case <-a.engine.Done():
		}
		a.Quit()
	}()
	var delay time.Duration
	if background {
		delay = panelPatience
	}
	opening := time.AfterFunc(delay, func() { a.Open(screen.Any) })
	if trayhost.Wait(ctx, os.Environ()) == nil {
		if background {
			opening.Stop()
		}
		tray.Run(ctx, a.client, a)
		a.Quit()
	}
	<-ctx.Done()
}

// Open opens or raises the window. If that fails the engine runs on, and says so.
func (a *app) Open(name screen.Name) {
	if _, err := a.windows.open(name); err != nil {
		fmt.Fprintln(os.Stderr, "Deskhand is running, but", err)
		a.engine.Notice(api.NoWindow, "Deskhand is running, but "+err.Error())
		w := a.words()
		a.Notify(w.Notice(api.Notice{Kind: api.NoWindow}),
			w.T("Deskhand keeps running. The window needs OpenGL: update the graphics driver, or use the deskhand command."))
		return
	}
	a.engine.Notice(api.NoWindow, "")
}

func (a *app) Notify(title, body string) { a.engine.Notify(title, text.Visible(body)) }

func (a *app) Quit() {
	a.quit.Do(func() {
		defer a.ended()
		w := a.words()
		a.windows.close()
		var left []api.Process
		for _, job := range a.engine.Close() {
			left = append(left, job.Leftovers...)
		}
		if len(left) > 0 {
			announce(w.T("Deskhand has quit, and left these programs running"), w.Processes(left))
		}
	})
}

func (a *app) words() words.Words {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	status, _ := api.GetStatus.Do(ctx, a.client, api.None{}) // With no answer, it is the system's language.
	return words.For(status.Language)
}

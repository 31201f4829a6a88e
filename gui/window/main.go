// Package window is the owner's window: a process of its own, and a client of the owner API like any other.
package window

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/lang"
	"github.com/gofrs/flock"

	"deskhand"
	"deskhand/assets"
	"deskhand/core/api"
	"deskhand/core/home"
	"deskhand/gui/look"
	"deskhand/gui/screen"
	"deskhand/gui/words"
	"deskhand/platform/self"
)

// Mode is the child that shows the window.
func Mode() self.Mode {
	return self.Mode{Name: screen.Mode, Main: func(args []string) int {
		args = append(args, "", "")
		if err := run(screen.Name(args[0]), args[1]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		return 0
	}}
}

func run(first screen.Name, problem string) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	client, err := api.Owner(dir)
	if err != nil {
		return err
	}
	if first == screen.Problem {
		show(dir, client, func(w *window) { w.speak(words.System); w.showProblem(problem) })
		return nil
	}
	// The status is read before the lock is taken, so that no request to come forward is missed.
	ctx := context.Background()
	status, statusErr := api.GetStatus.Do(ctx, client, api.None{})
	lock := flock.New(dir.File("window.lock"))
	defer lock.Close()
	if only, err := lock.TryLock(); err != nil {
		return err
	} else if !only {
		if _, err = api.RaiseWindow.Do(ctx, client, api.Raise{Screen: string(first)}); err == nil {
			fmt.Println(screen.Shown)
		}
		return err
	}
	show(dir, client, func(w *window) {
		w.speak(status.Language)
		if statusErr == nil {
			w.connected(status)
			w.raise(first)
		} else {
			w.disconnected()
		}
		go w.watch()
	})
	return nil
}

// show runs Fyne until the window is closed.
func show(dir home.Dir, client *api.Client, begin func(*window)) {
	details, icon := deskhand.App(), fyne.NewStaticResource("icon.png", assets.Icon())
	app.SetMetadata(fyne.AppMetadata{ID: details.ID, Name: details.Name, Version: details.Version, Icon: icon, Migrations: map[string]bool{"fyneDo": true}})
	a := app.NewWithID(details.ID)
	a.Settings().SetTheme(look.Theme())
	// GLFW makes the first title the window's class, by which desktops and our own guard know the app.
	frame := a.NewWindow(details.ID)
	frame.SetPadded(false)
	frame.SetMaster()
	// GLFW's last step waits for other programs, to hand the clipboard over. None may keep a closed window's process, and its lock.
	frame.SetOnClosed(func() { time.AfterFunc(2*time.Second, func() { os.Exit(0) }) })
	frame.Resize(fyne.NewSize(1000, 640))
	frame.CenterOnScreen()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	w := newWindow(ctx, dir, client, frame)
	a.Lifecycle().SetOnStarted(sync.OnceFunc(func() {
		// Shown any earlier, a window that OpenGL refuses leaves Fyne running with none. From here the process exits.
		frame.Show()
		frame.SetTitle(details.Name)
		fmt.Println(screen.Shown)
	}))
	begin(w)
	a.Run()
}

// speak sets the language of all that is drawn from now on.
func (w *window) speak(setting string) {
	w.Words = words.For(setting)
	// Fyne's own dialogs know only the system's language, so ours is filed under its name.
	if err := lang.AddTranslationsForLocale(assets.ToolkitTranslation(w.Language), lang.SystemLocale()); err != nil {
		fyne.LogError("the texts of dialogs could not be loaded", err)
	}
}

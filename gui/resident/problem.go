package resident

import (
	"context"
	"fmt"
	"os"

	"deskhand/core/home"
	"deskhand/core/text"
	"deskhand/gui/screen"
	"deskhand/gui/tray"
	"deskhand/gui/words"
	"deskhand/platform/notify"
	"deskhand/platform/trayhost"
)

// showProblem stays until the owner has seen why the engine did not start: until the window is closed, or Quit is chosen.
func showProblem(ctx context.Context, dir home.Dir, problem error) {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	w := windows{dir: dir}
	defer w.close()
	go func() {
		closed, err := w.open(screen.Problem, problem.Error())
		if err == nil {
			<-closed
			quit()
			return
		}
		announce(words.For(words.System).T("Deskhand could not start"), problem.Error())
		if _, err := trayhost.Check(ctx, os.Environ()); err != nil {
			quit()
		}
	}()
	if trayhost.Wait(ctx, os.Environ()) == nil {
		tray.RunProblem(ctx, problem.Error(), quit)
	}
	<-ctx.Done()
}

// announce tells the owner something when there is neither an engine nor a window to do it.
func announce(title, body string) {
	body = text.Visible(body)
	fmt.Fprintf(os.Stderr, "%s: %s\n", title, body)
	_ = notify.Show(context.Background(), os.Environ(), title, body) // The line above is all that is left then.
}

// Package browse opens a web link in the owner's browser.
package browse

import (
	"context"
	"errors"
	"time"

	"github.com/pkg/browser"

	"deskhand/platform"
	"deskhand/platform/errand"
	"deskhand/platform/self"
)

// limit is for Windows and macOS, whose openers return only once a cold browser has taken the link.
const limit = 8 * time.Second

type request struct {
	Link      string
	CheckOnly bool
}

// Mode is the child that starts the browser.
func Mode() self.Mode { return job().Mode() }

// Open hands a link that Clean accepts to the default browser, which starts detached and with the environment env.
// Where there is no browser, the error is a *platform.UnavailableError.
func Open(ctx context.Context, env []string, url string) error {
	link, err := Clean(url)
	if err != nil {
		return err
	}
	_, err = ask(ctx, env, request{Link: link})
	return err
}

// Check tells what would open a link, and opens none.
func Check(ctx context.Context, env []string) (detail string, err error) {
	return ask(ctx, env, request{CheckOnly: true})
}

func job() errand.Errand[request] {
	return errand.Errand[request]{Name: "link", Limit: limit, Do: func(r request) (string, error) {
		if r.CheckOnly {
			return check()
		}
		// The browser outlives this child, and must not inherit the pipe of its answer.
		browser.Stdout, browser.Stderr = nil, nil
		return "", open(r.Link)
	}}
}

func ask(ctx context.Context, env []string, r request) (string, error) {
	detail, err := job().Run(ctx, env, r)
	if errors.Is(err, errand.ErrLate) {
		return "", noBrowser("The system's opener of links did not answer in time.")
	}
	return detail, err
}

func noBrowser(reason string) error {
	return &platform.UnavailableError{Reason: reason, Remedy: "Install a web browser, and make it the default in the system's settings."}
}

func notOpened(err error) error {
	if err == nil {
		return nil
	}
	return noBrowser("No browser took the link (" + err.Error() + ").")
}

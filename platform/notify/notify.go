// Package notify shows a desktop notification, as plain text and under Deskhand's own name.
package notify

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"deskhand/platform"
	"deskhand/platform/errand"
	"deskhand/platform/self"
)

// limit leaves time to end a child that hangs, and still answer within 3 s.
const limit = 2600 * time.Millisecond

type request struct {
	Title, Body string
	CheckOnly   bool
}

// Mode is the child that talks to the notification service.
func Mode() self.Mode { return job().Mode() }

// Show returns nil once the system has accepted the notification. env is the owner's environment.
// When there is no service, or it refuses or hangs, the error is a *platform.UnavailableError.
func Show(ctx context.Context, env []string, title, body string) error {
	_, err := ask(ctx, env, request{Title: printable(title), Body: printable(body)})
	return err
}

// Check names the service that Show would use, and shows nothing.
func Check(ctx context.Context, env []string) (detail string, err error) {
	return ask(ctx, env, request{CheckOnly: true})
}

func job() errand.Errand[request] {
	return errand.Errand[request]{Name: "notification", Limit: limit, Do: func(r request) (string, error) {
		if r.CheckOnly {
			return check()
		}
		return "", show(r.Title, r.Body)
	}}
}

func ask(ctx context.Context, env []string, r request) (string, error) {
	detail, err := job().Run(ctx, env, r)
	if errors.Is(err, errand.ErrLate) {
		return "", &platform.UnavailableError{
			Reason: "The desktop's notification service did not answer in time.",
			Remedy: "Try again; if it stays silent, restart it or log out and in.",
		}
	}
	return detail, err
}

// printable replaces the control characters that D-Bus and XML refuse, and at which a C string would end.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

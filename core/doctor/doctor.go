// Package doctor finds out what works on this desktop, and the remedy for what does not.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"deskhand/core/api"
	"deskhand/platform"
	"deskhand/platform/apps"
	"deskhand/platform/apps/gnome"
	"deskhand/platform/browse"
	"deskhand/platform/notify"
	"deskhand/platform/proc"
	"deskhand/platform/trayhost"
)

// patience bounds the whole examination, since a desktop that hangs is one of the things to find.
const patience = 4 * time.Second

// Patient is what the doctor looks at.
type Patient struct {
	Env     []string
	Desktop *apps.Desktop
	Status  api.Status
}

// Examine returns one finding for each facility. It shows and opens nothing.
func Examine(ctx context.Context, p Patient) []api.Finding {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	checks := []struct {
		id  string
		run func() (string, error)
	}{
		{"endpoint", p.endpoint},
		{"commands", p.commands},
		{"windows", func() (string, error) { return p.Desktop.Check(ctx) }},
		{"installed", func() (string, error) { return p.installed(ctx) }},
		{"links", func() (string, error) { return browse.Check(ctx, p.Env) }},
		{"notifications", func() (string, error) { return notify.Check(ctx, p.Env) }},
		{"tray", func() (string, error) { return trayhost.Check(ctx, p.Env) }},
	}
	findings := make([]api.Finding, len(checks))
	var all sync.WaitGroup
	for i, check := range checks {
		all.Go(func() {
			detail, err := check.run()
			findings[i] = finding(check.id, detail, err)
		})
	}
	all.Wait()
	return findings
}

func finding(id, detail string, err error) api.Finding {
	if err == nil {
		return api.Finding{ID: id, OK: true, Detail: detail}
	}
	if unavailable, ok := errors.AsType[*platform.UnavailableError](err); ok {
		return api.Finding{ID: id, Detail: unavailable.Reason, Remedy: unavailable.Remedy, SetupGNOME: gnome.NeedsSetup(err)}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return api.Finding{
			ID: id, Detail: fmt.Sprintf("The desktop did not answer within %v.", patience),
			Remedy: "Try again, and if it stays silent, log out and in again.",
		}
	}
	return api.Finding{ID: id, Detail: err.Error() + ".", Remedy: "Start Deskhand again from your desktop session."}
}

func (p Patient) endpoint() (string, error) {
	for _, notice := range p.Status.Notices {
		if notice.Kind == api.PortTaken {
			return "", &platform.UnavailableError{Reason: notice.Message, Remedy: "End the program that has the port, or set another, and start Deskhand again."}
		}
	}
	return p.Status.URL, nil
}

func (p Patient) commands() (string, error) {
	folders := filepath.SplitList(proc.Getenv(p.Env, "PATH"))
	if len(folders) == 0 {
		return "", &platform.UnavailableError{Reason: "PATH is empty, so no program can be found.", Remedy: "Start Deskhand with your usual environment."}
	}
	return fmt.Sprintf("%d folders on PATH", len(folders)), nil
}

func (p Patient) installed(ctx context.Context) (string, error) {
	listing, err := p.Desktop.List(ctx, apps.Filter{Installed: true})
	return fmt.Sprintf("%d apps", len(listing.Apps)), err
}

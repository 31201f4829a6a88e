package apps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"deskhand/platform/apps/adapter"
)

// Target names a running app, or else one window.
type Target struct{ App, WindowID string }

// Step is a request that has passed its checks and has done nothing yet. It returns what it saw happen.
type Step[Outcome any] func(ctx context.Context) (Outcome, error)

// resolve finds the app with this exact id, or else the only one with this id or whole name in any letter case.
// Apps that suit the request are tried before the rest.
func (v *view) resolve(name string, suits func(*App) bool) (*App, error) {
	name = strings.TrimSpace(name)
	folded := fold(name)
	var suited, rest []*App
	for app := range v.all() {
		switch {
		case app.ID == name && (app.installed() || suits(app)):
			return app, nil
		case !slices.Contains(app.names, folded):
		case suits(app):
			suited = append(suited, app)
		default:
			rest = append(rest, app)
		}
	}
	matches := suited
	if matches == nil {
		matches = rest
	}
	switch len(matches) {
	case 0:
		return nil, v.notFound(name, suits)
	case 1:
		return matches[0], nil
	}
	return nil, listing(Ambiguous, matches, fmt.Sprintf("Several apps are named %q. Pass the id of one:", name))
}

func (v *view) notFound(name string, suits func(*App) bool) *Error {
	const most = 5
	folded := fold(name)
	distances := map[*App]int{}
	var near []*App
	for app := range v.all() {
		if distance, ok := app.nearness(folded); ok && suits(app) {
			distances[app] = distance
			near = append(near, app)
		}
	}
	message := fmt.Sprintf("No app has the id or whole name %q. A path, a command line, a URL or a window title is not a name.", name)
	if near == nil {
		return errorf(NotFound, "%s Use app.list to see the names, with installed for apps that are not running.", message)
	}
	slices.SortStableFunc(near, func(a, b *App) int { return cmp.Compare(distances[a], distances[b]) })
	return listing(NotFound, near[:min(most, len(near))], message+" Near names:")
}

// nearness tells whether the app could be what a wrong name meant, and how far off the name is.
func (a *App) nearness(folded string) (distance int, near bool) {
	length := utf8.RuneCountInString(folded)
	typos := max(1, length/3)
	distance = typos + 2
	if a.mentions(folded) || len(a.names[0]) > 2 && strings.Contains(folded, a.names[0]) {
		distance = typos + 1
	}
	for _, name := range a.names {
		if extra := utf8.RuneCountInString(name) - length; max(extra, -extra) <= typos {
			if edits := levenshtein.ComputeDistance(name, folded); edits <= typos {
				distance = min(distance, edits)
			}
		}
	}
	return distance, distance <= typos+1
}

// listing makes an error whose message goes on to name the apps.
func listing(kind Kind, apps []*App, message string) *Error {
	err := &Error{Kind: kind}
	names := make([]string, len(apps))
	for i, app := range apps {
		err.Apps = append(err.Apps, *app)
		names[i] = fmt.Sprintf("%q (id %q)", app.Name, app.ID)
	}
	err.Message = message + " " + strings.Join(names, ", ") + "."
	return err
}

// find returns the target's app, and the window if the target is one. It refuses Deskhand itself.
func (d *Desktop) find(ctx context.Context, target Target) (*App, *adapter.Window, error) {
	if isOurName(target.App) {
		return nil, nil, errOurs()
	}
	v, err := d.look(ctx)
	if err != nil {
		return nil, nil, err
	}
	if v.unseen != nil {
		return nil, nil, v.unseen
	}
	var app *App
	var window *adapter.Window
	if target.WindowID != "" {
		app, window, err = v.window(target.WindowID)
	} else {
		app, err = v.resolve(target.App, func(a *App) bool { return a.Running })
	}
	switch {
	case err != nil:
		return nil, nil, err
	case app.isOurs():
		return nil, nil, errOurs()
	}
	return app, window, nil
}

func (v *view) window(id string) (*App, *adapter.Window, error) {
	for _, app := range v.present {
		windows := slices.Concat(app.Windows, app.shell)
		if i := slices.IndexFunc(windows, hasID(id)); i >= 0 {
			return app, &windows[i], nil
		}
	}
	return nil, nil, errorf(NotFound, "No open window has the id %q. Use app.list to get the current ids.", id)
}

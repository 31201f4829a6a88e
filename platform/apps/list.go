package apps

import (
	"context"
	"slices"
	"strings"

	"deskhand/platform/apps/adapter"
)

// Filter chooses the apps of a Listing.
type Filter struct {
	// Installed adds the apps that are not running.
	Installed bool
	// Query keeps the apps that have this text, in any letter case, in their id, a name or a window title.
	Query string
}

// Listing has the running apps first, most recently used first, and then the others by name.
type Listing struct {
	// Apps are not to be changed.
	Apps []*App
	// Unseen, if set, is why nothing is known about which of the apps are running.
	Unseen error
}

// List returns the apps that pass the filter.
func (d *Desktop) List(ctx context.Context, filter Filter) (Listing, error) {
	v, err := d.look(ctx)
	if err != nil {
		return Listing{}, err
	}
	if v.unseen != nil && !filter.Installed {
		return Listing{}, v.unseen
	}
	listing := Listing{Unseen: v.unseen}
	candidates := slices.Values(v.present)
	if filter.Installed {
		candidates = v.all()
	}
	query := fold(strings.TrimSpace(filter.Query))
	for app := range candidates {
		if (app.Running || filter.Installed && app.installed()) && app.mentions(query) {
			listing.Apps = append(listing.Apps, app)
		}
	}
	return listing, nil
}

func (a *App) mentions(folded string) bool {
	return slices.ContainsFunc(a.names, func(name string) bool { return strings.Contains(name, folded) }) ||
		slices.ContainsFunc(a.Windows, func(w adapter.Window) bool { return strings.Contains(fold(w.Title), folded) })
}

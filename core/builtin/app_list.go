package builtin

import (
	"context"
	"fmt"
	"strings"

	"deskhand/core/action"
	"deskhand/core/policy"
	"deskhand/platform/apps"
)

type appListIn struct {
	Installed bool   `json:"installed,omitzero" jsonschema:"Also list the apps that are not running."`
	Query     string `json:"query,omitzero" jsonschema:"Keep only apps with this text in their id, name or a window title."`
}

type appListOut struct {
	Apps []appOut `json:"apps"`
	Note string   `json:"note,omitzero" jsonschema:"Why nothing is known about what is running, where that is so."`
	action.Untrusted
}

// Record keeps names alone: window titles are the owner's private matter, and a full listing is long.
func (o appListOut) Record() action.Record {
	const most = 50
	names := make([]string, min(most, len(o.Apps)))
	for i := range names {
		names[i] = o.Apps[i].Name
	}
	if more := len(o.Apps) - most; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return action.Record{Output: strings.Join(names, ", ")}
}

func appList(d *apps.Desktop) *action.Action {
	return action.New(action.Info{
		Name:        "app.list",
		Description: "List the running apps and their windows, most recently used first, or with installed every app that can be opened.",
		Needs:       policy.App,
		ReadOnly:    true,
		Idempotent:  true,
	}, func(ctx context.Context, _ *action.Call, in appListIn) (action.Plan[appListOut], error) {
		// Listing changes nothing, and is the only check of whether this desktop can list.
		listing, err := d.List(ctx, apps.Filter(in))
		return action.Plan[appListOut]{Run: func(context.Context) (appListOut, error) {
			out := appListOut{Apps: make([]appOut, len(listing.Apps)), Note: unseenNote(listing.Unseen)}
			for i, app := range listing.Apps {
				out.Apps[i] = newAppOut(app, listing.Unseen)
			}
			return out, nil
		}}, err
	})
}

package apps

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"deskhand/platform/apps/adapter"
)

// index is the catalog, arranged once for the lookups of every call.
type index struct {
	entries []adapter.Entry
	// apps has every entry, in order of name, with no windows.
	apps  []App
	byID  map[string]*App
	byKey map[string][]holder
}

// holder is an app that has some key. The lower the rank, the better its right to windows with that key.
type holder struct {
	app  *App
	rank int
}

// fold makes texts equal that differ only in letter case or in how their accents are encoded.
func fold(text string) string { return norm.NFC.String(cases.Fold().String(text)) }

func newIndex(entries []adapter.Entry) *index {
	x := &index{entries: entries, apps: make([]App, len(entries)), byID: map[string]*App{}, byKey: map[string][]holder{}}
	for i := range entries {
		e := &entries[i]
		x.apps[i] = App{ID: e.ID, Name: e.Name, entry: e, names: []string{fold(e.Name), fold(e.ID)}}
		for _, name := range e.OtherNames {
			x.apps[i].names = append(x.apps[i].names, fold(name))
		}
	}
	slices.SortFunc(x.apps, func(a, b App) int { return cmp.Or(cmp.Compare(a.names[0], b.names[0]), cmp.Compare(a.ID, b.ID)) })
	for i := range x.apps {
		app := &x.apps[i]
		x.byID[app.ID] = app
		for position, key := range app.entry.Keys {
			lower := strings.ToLower(key)
			if key != "" && !slices.ContainsFunc(app.entry.Keys[:position], func(k string) bool { return strings.EqualFold(k, key) }) {
				x.byKey[lower] = append(x.byKey[lower], holder{app, rank(app.entry, position)})
			}
		}
	}
	return x
}

// rank puts a shown entry before a hidden one, then the key that is its id, then its keys in their order.
func rank(e *adapter.Entry, position int) int {
	const hiddenRank = 1 << 16
	if strings.EqualFold(e.Keys[position], e.ID) {
		position = -1
	}
	if e.Hidden {
		return hiddenRank + position
	}
	return position
}

// describes tells whether the index was made from this very slice.
func (x *index) describes(entries []adapter.Entry) bool {
	return x != nil && len(x.entries) == len(entries) && (len(entries) == 0 || &x.entries[0] == &entries[0])
}

// match returns the installed app that a window belongs to. The first known key picks the candidates, and later keys
// narrow them. If several remain there is no match, since a guess could close the wrong app.
func (x *index) match(w adapter.Window) *App {
	var candidates []*App
	for _, key := range w.Keys {
		var best []*App
		var bestRank int
		for _, h := range x.byKey[strings.ToLower(key)] {
			switch {
			case candidates != nil && !slices.Contains(candidates, h.app):
			case best == nil || h.rank < bestRank:
				best, bestRank = []*App{h.app}, h.rank
			case h.rank == bestRank:
				best = append(best, h.app)
			}
		}
		if len(best) == 1 {
			return best[0]
		}
		if best != nil {
			candidates = best
		}
	}
	return nil
}

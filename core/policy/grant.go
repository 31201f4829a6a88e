package policy

import (
	"path/filepath"
	"slices"
	"strings"
)

// grant is one of an agent's folders, as it is on the disk now.
type grant struct {
	route
	name     string
	readOnly bool
	// An inner folder is reached through another that the agent may change, so it may have been swapped for a link
	// to anywhere. It opens nothing up by itself: it only says what may be written within the outer one.
	inner bool
	// linked says that it is inner by way of a link.
	linked bool
}

type grants []grant

// survey looks at an agent's folders. The read-only ones come first, so that they win where a folder is both.
func survey(approved, readOnly []string) grants {
	all := make(grants, 0, len(readOnly)+len(approved))
	for i, name := range slices.Concat(readOnly, approved) {
		if r, err := follow(name); err == nil {
			all = append(all, grant{route: r, name: name, readOnly: i < len(readOnly)})
		}
	}
	for i := range all {
		g := &all[i]
		for j, outer := range all {
			if i != j && !outer.readOnly && g.name != outer.name {
				g.linked = g.linked || g.linkedFrom(outer.route)
				g.inner = g.inner || g.linked || (g.in(outer.route) && !g.end().is(outer.end()))
			}
		}
	}
	return all
}

// follow walks a full path, from the end of a granted folder's route if it starts with that folder's name.
func (all grants) follow(path string) (route, error) {
	for _, g := range all {
		if rest, ok := strings.CutPrefix(path, g.name+string(filepath.Separator)); ok {
			return route{steps: slices.Clone(g.steps), links: slices.Clone(g.links)}.walk(split(rest))
		}
	}
	return follow(path)
}

// place finds the route's end in the granted folders. The nearest of them decides whether it may be written.
func (all grants) place(r route) (Place, bool) {
	var nearest *grant
	for i, here := range slices.Backward(r.steps) {
		for _, g := range all {
			if !g.end().is(here) || (g.linked && !g.readOnly) {
				continue
			}
			if nearest == nil {
				nearest = &g
			}
			if !g.inner {
				rel, err := filepath.Rel(here.path, r.end().path)
				root := route{steps: r.steps[:i+1]}
				return Place{Root: here.path, Rel: rel, route: r, root: root, readOnly: g.readOnly || nearest.readOnly}, err == nil
			}
		}
	}
	return Place{}, false
}

// reach tells whether a path on that volume is worth a look. Windows signs in to a server as soon as a path names it.
func (all grants) reach(volume string) bool {
	return len(volume) <= len("C:") || slices.ContainsFunc(all, func(g grant) bool {
		return strings.EqualFold(filepath.VolumeName(g.end().path), filepath.FromSlash(volume))
	})
}

// CheckGrant refuses a change of an agent that approves a folder which is not there, or that would let files become shell.
// What was granted before is not looked at again, so that taking something away always works.
func (l Layout) CheckGrant(before, after Agent) error {
	had, all := slices.Concat(before.Folders, before.ReadFolders), survey(after.Folders, after.ReadFolders)
	for _, folder := range slices.Concat(after.Folders, after.ReadFolders) {
		isNew := !slices.Contains(had, folder)
		r, err := follow(folder)
		if isNew && (err != nil || r.end().info == nil || !r.end().info.IsDir()) {
			return invalidf("there is no folder %q. Create it first, or name another.", folder)
		}
		if after.Can(Files) && (isNew || !before.Can(Files)) {
			if err := l.checkForFiles(r); err != nil {
				return err
			}
		}
	}
	for _, g := range all {
		if _, reached := all.place(g.route); g.linked && !reached && !slices.Contains(had, g.name) {
			return invalidf("%q goes through a link inside another of the agent's folders, where it could be pointed elsewhere. Approve %q instead.",
				g.name, g.end().path)
		}
	}
	return nil
}

func (l Layout) checkForFiles(folder route) error {
	home, _ := folder.beside(l.Home)
	if home.in(folder) {
		return deniedf("file access cannot be combined with %q, which is or holds the home folder: that has your keys, and start-up files that run as programs. "+
			"Approve a project's folder instead.", folder.end().path)
	}
	data, _ := folder.beside(l.Data)
	if data.in(folder) || folder.in(data) {
		return deniedf("file access cannot be combined with %q, which overlaps Deskhand's data folder: that has the tokens and the grants. "+
			"Approve a project's folder instead.", folder.end().path)
	}
	return nil
}

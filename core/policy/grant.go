package policy

import (
	"os"
	"slices"
)

// CheckGrant refuses a change of an agent that approves a folder which is not there, or that would let files become shell.
// What was granted before is not looked at again, so that taking something away always works.
func (l Layout) CheckGrant(before, after Agent) error {
	had := slices.Concat(before.Folders, before.ReadFolders)
	for _, folder := range slices.Concat(after.Folders, after.ReadFolders) {
		isNew := !slices.Contains(had, folder)
		if info, err := os.Stat(folder); isNew && (err != nil || !info.IsDir()) {
			return invalidf("there is no folder %q. Create it first, or name another.", folder)
		}
		if after.Can(Files) && (isNew || !before.Can(Files)) {
			if err := l.checkForFiles(folder); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l Layout) checkForFiles(folder string) error {
	if holds(folder, l.Home) {
		return deniedf("file access cannot be combined with %q, which is or holds the home folder: that has your keys, and start-up files that run as programs. "+
			"Approve a project's folder instead.", folder)
	}
	if holds(folder, l.Data) || holds(l.Data, folder) {
		return deniedf("file access cannot be combined with %q, which overlaps Deskhand's data folder: that has the tokens and the grants. "+
			"Approve a project's folder instead.", folder)
	}
	return nil
}

// holds tells whether inner is outer or lies in it.
func holds(outer, inner string) bool {
	if resolved, err := resolve(inner, maxLinks); err == nil {
		inner = resolved
	}
	_, which := nearest(inner, []string{outer})
	return which >= 0
}

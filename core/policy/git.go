package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// entersGit tells whether the route ends in a repository's own folder, or follows a link out of one, such as .git/hooks.
func (r route) entersGit() bool {
	return slices.ContainsFunc(slices.Concat(slices.Concat(r.links...), r.steps), func(s step) bool {
		return namesGit(filepath.Base(s.path)) || s.holdsRepository()
	})
}

// namesGit tells whether some file system takes the name for ".git". NTFS drops trailing dots and spaces, has streams after
// a colon, and has short names. HFS+ ignores invisible characters. Any system may have such a disk mounted.
func namesGit(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, strings.TrimRight(name, ". "))
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}

// holdsRepository knows a repository's folder under any name, as git does: a bare one, or one that .git points to.
func (s step) holdsRepository() bool {
	return s.info != nil && !slices.ContainsFunc([]string{"HEAD", "objects", "refs"}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(s.path, name))
		return err != nil
	})
}

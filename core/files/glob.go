package files

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"deskhand/core/action"
)

// glob chooses paths, written with slashes, below a folder.
type glob struct {
	pattern string
	// depth is the most slashes that a match can hold, or negative if there is no limit.
	depth int
	// byName says that the pattern is for the last name alone, in whichever folder.
	byName    bool
	entersGit bool
}

// parseGlob returns the plain folders that a pattern starts with, which need no search, and the glob for the rest.
func parseGlob(pattern string) (base string, g glob, err error) {
	pattern = filepath.ToSlash(pattern)
	switch {
	case pattern == "":
		return ".", glob{pattern: "*", byName: true}, nil
	// The time to match multiplies with each group of choices.
	case len(pattern) > 1024 || strings.Count(pattern, "{") > 4 || strings.Count(pattern, ",") > 64:
		return "", g, action.Errorf(action.InvalidArguments, "glob may have 1024 bytes, and 64 choices in 4 pairs of braces. Split it over several calls.")
	case !doublestar.ValidatePattern(pattern):
		return "", g, action.Errorf(action.InvalidArguments, `glob %.200q has a bracket or brace that is not closed. Write it like "**/*.{c,h}".`, pattern)
	case path.IsAbs(pattern) || filepath.IsAbs(pattern) || strings.HasPrefix(pattern, "~/"):
		return "", g, action.Errorf(action.InvalidArguments, `glob %.200q is a full path. Pass the folder in path, and the rest in glob: {"path":"src","glob":"**/*.c"}`, pattern)
	case strings.HasSuffix(pattern, "/"):
		return "", g, action.Errorf(action.InvalidArguments, "glob %.200q ends in a slash. Leave that out: each entry's type tells whether it is a folder.", pattern)
	}
	base, pattern = doublestar.SplitPattern(pattern)
	g = glob{pattern: pattern, depth: strings.Count(pattern, "/"), entersGit: strings.Contains(pattern, ".git/")}
	if strings.Contains(pattern, "**") {
		g.depth = -1
	}
	if name := strings.TrimPrefix(pattern, "**/"); !strings.Contains(name, "/") && !strings.Contains(name, "**") {
		g.pattern, g.byName = name, true
	}
	return base, g, nil
}

// matches takes the folder with a slash at its end, or empty.
func (g glob) matches(folder, name string) bool {
	if g.byName {
		return doublestar.MatchUnvalidated(g.pattern, name)
	}
	return doublestar.MatchUnvalidated(g.pattern, folder+name)
}

// enters tells whether to search a folder that has depth others above it. The thousands of files in .git would
// crowd out the project's own, so they are listed only by a glob that names it.
func (g glob) enters(name string, depth int) bool {
	return (g.depth < 0 || depth < g.depth) && (name != ".git" || g.entersGit)
}

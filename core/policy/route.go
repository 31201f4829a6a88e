package policy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// step is a file or folder on a route. Its info is nil if it is not there, or cannot be seen.
type step struct {
	path string
	info fs.FileInfo
}

// is compares files and not names, which differ by letter case and by mounts.
func (s step) is(other step) bool {
	return s.info != nil && other.info != nil && os.SameFile(s.info, other.info)
}

// route is where a path leads once every link is followed.
type route struct {
	// steps go from the root of the disk to the end, and none of them is a link.
	steps []step
	// links holds, for each link that was followed, the steps to the folder that it lies in.
	links [][]step
}

func (r route) end() step { return r.steps[len(r.steps)-1] }

// in tells whether the route ends at the folder or inside it.
func (r route) in(folder route) bool { return slices.ContainsFunc(r.steps, folder.end().is) }

// linkedFrom tells whether the route follows a link that lies inside the folder.
func (r route) linkedFrom(folder route) bool {
	return slices.ContainsFunc(r.links, func(steps []step) bool { return slices.ContainsFunc(steps, folder.end().is) })
}

const (
	maxLinks   = 40
	usualDepth = 8
)

var errLinkLoop = errors.New("its links go round in a circle")

// follow walks a full path, which need not exist. Unlike filepath.EvalSymlinks it follows a link to nothing,
// since a write would go where that points, and a junction on Windows. After an error the route is as far as it got.
func follow(path string) (route, error) {
	var r route
	names := r.restart(path)
	return r.walk(names)
}

// beside is follow for a path that may begin as the route does. It does not look at those folders again.
func (r route) beside(path string) (route, error) {
	for i, shared := range slices.Backward(r.steps) {
		if rest, ok := strings.CutPrefix(path, shared.path); ok && (i == 0 || rest == "" || os.IsPathSeparator(rest[0])) {
			return route{steps: slices.Clone(r.steps[:i+1])}.walk(split(rest))
		}
	}
	return follow(path)
}

// walk goes on from the route's end.
func (r route) walk(names []string) (route, error) {
	for len(names) > 0 {
		name := names[0]
		names = names[1:]
		if name == "." {
			continue
		}
		if name == ".." {
			r.steps = r.steps[:max(len(r.steps)-1, 1)]
			continue
		}
		next := step{path: filepath.Join(r.end().path, name)}
		if r.end().info != nil || len(r.steps) == 1 {
			next.info, _ = os.Lstat(next.path)
		}
		target := next.target()
		if target == "" {
			r.steps = append(r.steps, next)
			continue
		}
		if len(r.links) == maxLinks {
			return r, errLinkLoop
		}
		r.links = append(r.links, slices.Clone(r.steps))
		if rooted(target) {
			names = append(r.restart(fromRoot(next.path, target)), names...)
		} else {
			names = append(split(target), names...)
		}
	}
	return r, nil
}

// restart goes to the root of a full path, and returns the names that follow it.
func (r *route) restart(path string) []string {
	volume := filepath.VolumeName(path)
	root := step{path: volume + string(filepath.Separator)}
	root.info, _ = os.Stat(root.path)
	r.steps = append(slices.Grow(r.steps[:0], usualDepth), root)
	return split(path[len(volume):])
}

// target is where the step points, or empty if it is no link. A junction counts as irregular.
func (s step) target() string {
	if s.info == nil || s.info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return ""
	}
	target, _ := os.Readlink(s.path)
	return target
}

func split(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator })
}

func rooted(path string) bool {
	return filepath.IsAbs(path) || (path != "" && os.IsPathSeparator(path[0]))
}

// fromRoot completes a rooted path, which on Windows may leave out the drive that it shares with from.
func fromRoot(from, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.VolumeName(from) + path
}

// Absolute makes a full path of one that the owner typed, where "~" is the home folder.
func Absolute(home, from, path string) string { return filepath.Clean(absolute(home, from, path)) }

// absolute leaves ".." in place, since after a link it does not undo the name before it.
func absolute(home, from, path string) string {
	switch {
	case path == "~" || (len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1])):
		return home + path[1:]
	case rooted(path):
		return fromRoot(from, path)
	}
	return from + string(filepath.Separator) + path
}

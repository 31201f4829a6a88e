//go:build linux

package entries

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"deskhand/platform/apps/adapter"
)

// These prefixes keep what the system says about a process apart from what a window calls itself.
const (
	flatpakKey = "flatpak:"
	snapKey    = "snap:"
	programKey = "program:"
	// No window has runsKey. It only lets an entry that starts Deskhand be recognised.
	runsKey = "runs:"
)

// AddProcessKeys adds to each window's keys the sandbox and the program of its process, as entries have them.
func AddProcessKeys(windows []adapter.Window) {
	seen := map[int]process{}
	for i := range windows {
		w := &windows[i]
		p, ok := seen[w.PID]
		if !ok && w.PID != 0 {
			p = readProcess("/proc/" + strconv.Itoa(w.PID))
			seen[w.PID] = p
		}
		p.addKeys(w)
	}
}

type process struct{ sandboxKey, program string }

// readProcess does not go by the cgroup, which a program inherits from the terminal or editor that started it.
func readProcess(dir string) process {
	path, err := os.Readlink(dir + "/exe")
	if err != nil {
		return process{}
	}
	p := process{program: filepath.Base(strings.TrimSuffix(path, " (deleted)"))}
	if inside, ok := strings.CutPrefix(path, "/snap/"); ok {
		name, _, _ := strings.Cut(inside, "/")
		p.sandboxKey = snapKey + name
	} else if id := readGroup(dir+"/root/.flatpak-info", "Application").text("name"); id != "" {
		p.sandboxKey = flatpakKey + id
	}
	return p
}

func (p process) addKeys(w *adapter.Window) {
	if p.program == "" {
		return
	}
	if w.AppName == "" && len(w.Keys) == 0 {
		w.AppName, w.AppID = p.program, p.program
	}
	if w.AppID == "" && len(w.Keys) > 0 {
		w.AppID = w.Keys[0]
	}
	// A window's instance name is its program's unless someone chose one, so that key tells the least.
	isProgram := func(key string) bool { return strings.EqualFold(key, p.program) }
	keys := slices.DeleteFunc(slices.Clone(w.Keys), isProgram)
	if slices.ContainsFunc(w.Keys, isProgram) && (len(keys) == 0 || isProgram(w.AppName)) {
		keys = append(keys, p.program)
	}
	if p.sandboxKey != "" {
		keys = slices.Insert(keys, 0, p.sandboxKey)
	}
	w.Keys = append(keys, programKey+p.program)
}

//go:build linux

package entries

import (
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// largestFile is many times the size of an entry that is translated into every language.
const largestFile = 1 << 20

// group is the keys of one group of a key file, with their values still escaped.
type group map[string]string

// readGroup returns nil for what is no readable key file.
func readGroup(path, name string) group {
	// Opening a FIFO would otherwise wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return nil
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return nil
	}
	return parseGroup(data, name)
}

// parseGroup is not an INI parser's job: those give quotes, backslashes and semicolons meanings that they lack here.
func parseGroup(data []byte, name string) group {
	data, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	keys := group{}
	var inside bool
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			inside = line == "["+name+"]"
		} else if key, value, ok := strings.Cut(line, "="); ok && inside && !strings.HasPrefix(key, "#") {
			keys[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return keys
}

// text returns a value with its escapes undone, as a copy that does not keep the whole file in memory.
func (g group) text(key string) string {
	value := g[key]
	if strings.Contains(value, `\`) {
		value = strings.NewReplacer(`\s`, " ", `\n`, "\n", `\t`, "\t", `\r`, "\r", `\\`, `\`).Replace(value)
	}
	return strings.Clone(value)
}

// is reads a boolean. Entries from before version 1.0 of the specification have 1 for true.
func (g group) is(key string) bool { return strings.EqualFold(g[key], "true") || g[key] == "1" }

// localised returns the value for the first of the locales that has one, or else the plain value.
func (g group) localised(key string, locales []string) string {
	for _, locale := range locales {
		if value := g.text(key + "[" + locale + "]"); value != "" {
			return value
		}
	}
	return g.text(key)
}

package macos

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"howett.net/plist"

	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/uninstaller"
)

// bundle is one version of an installed app.
type bundle struct {
	path, info, resources string
	size, modified        int64
}

func statBundle(path string) (bundle, bool) {
	// The second is the layout of an iPhone app on a Mac.
	for _, layout := range [][2]string{{"Contents", "Contents/Resources"}, {"WrappedBundle", "WrappedBundle"}} {
		b := bundle{path: path, info: filepath.Join(path, layout[0], "Info.plist"), resources: filepath.Join(path, layout[1])}
		if file, err := os.Stat(b.info); err == nil && file.Mode().IsRegular() {
			b.size, b.modified = file.Size(), file.ModTime().UnixNano()
			return b, true
		}
	}
	return bundle{}, false
}

// properties is loosely typed, as the lists of real apps are: a flag may be true, 1, "1" or "YES".
type properties map[string]any

// readProperties takes a binary, XML or strings file. A missing or damaged one has no properties.
func readProperties(path string) (p properties) {
	// The parser panics on some damaged binary lists, and one bad app must not take the others along.
	defer func() { _ = recover() }()
	if data, err := os.ReadFile(path); err == nil {
		_, _ = plist.Unmarshal(data, &p)
	}
	return p
}

func (p properties) text(key string) string {
	text, _ := p[key].(string)
	return text
}

func (p properties) flag(key string) bool {
	return slices.Contains([]string{"true", "1", "yes"}, strings.ToLower(fmt.Sprint(p[key])))
}

// names returns the name that Finder would show, and the short one of the menu bar.
func (p properties) names() []string {
	return []string{cmp.Or(p.text("CFBundleDisplayName"), p.text("CFBundleName")), p.text("CFBundleName")}
}

// entry has no ID if the bundle is damaged.
func (b bundle) entry(languages []string) adapter.Entry {
	info := readProperties(b.info)
	if len(info) == 0 {
		return adapter.Entry{}
	}
	file := strings.TrimSuffix(filepath.Base(b.path), filepath.Ext(b.path))
	translations := b.translations()
	local := translations.best(languages).names()

	e := adapter.Entry{ID: cmp.Or(info.text("CFBundleIdentifier"), file+".app"), Name: file}
	e.Keys = []string{b.path, e.ID}
	// Finder translates an app's name only while its owner has not renamed it.
	if slices.Contains(info.names(), file) {
		e.Name = cmp.Or(local[0], file)
	}
	for _, name := range slices.Concat([]string{file}, local, translations.best([]string{"en"}).names(), info.names()) {
		if name != "" && name != e.Name && !slices.Contains(e.OtherNames, name) {
			e.OtherNames = append(e.OtherNames, name)
		}
	}
	e.Hidden = info.flag("LSBackgroundOnly") || uninstaller.Mentioned(file, e.Name, e.ID)
	return e
}

// translations reads a bundle's translated properties, by the bundle's own name for the language.
type translations map[string]func() properties

func (b bundle) translations() translations {
	found := translations{}
	folders, _ := os.ReadDir(b.resources)
	for _, folder := range folders {
		if name, ok := strings.CutSuffix(folder.Name(), ".lproj"); ok {
			found[name] = func() properties {
				return readProperties(filepath.Join(b.resources, folder.Name(), "InfoPlist.strings"))
			}
		}
	}
	// Since macOS 13, Apple's own apps keep all languages in one file.
	for name, value := range readProperties(filepath.Join(b.resources, "InfoPlist.loctable")) {
		if table, ok := value.(map[string]any); ok {
			found[name] = func() properties { return table }
		}
	}
	return found
}

// best returns the translation for the first of the languages that has one.
func (t translations) best(languages []string) properties {
	oldNames := map[string]string{"English": "en", "French": "fr", "German": "de", "Japanese": "ja", "Spanish": "es", "Italian": "it", "Dutch": "nl"}
	var names []string
	var tags []language.Tag
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if tag, err := language.Parse(cmp.Or(oldNames[name], name)); err == nil {
			names, tags = append(names, name), append(tags, tag)
		}
	}
	if tags == nil {
		return nil
	}
	matcher := language.NewMatcher(tags)
	for _, wanted := range languages {
		if _, i, confidence := matcher.Match(language.Make(wanted)); confidence >= language.High {
			return t[names[i]]()
		}
		// The untranslated properties stand for English, ahead of the owner's later languages.
		if base, _ := language.Make(wanted).Base(); base.String() == "en" {
			break
		}
	}
	return nil
}

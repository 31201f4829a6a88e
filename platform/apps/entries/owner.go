//go:build linux

package entries

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/platform/proc"
)

// owner is what the owner's environment says about which entries count.
type owner struct {
	env []string
	// folders and locales have the most important first.
	folders, locales, desktops []string
}

func newOwner(env []string) owner {
	get := func(name string) string { return proc.Getenv(env, name) }
	o := owner{env: env, desktops: filepath.SplitList(get("XDG_CURRENT_DESKTOP"))}

	dataHome := cmp.Or(get("XDG_DATA_HOME"), filepath.Join(get("HOME"), ".local/share"))
	// Flatpak and Snap add their folders to XDG_DATA_DIRS at login, so a session older than they are lacks them.
	for _, dir := range slices.Concat(
		[]string{dataHome},
		filepath.SplitList(cmp.Or(get("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")),
		[]string{filepath.Join(dataHome, "flatpak/exports/share"), "/var/lib/flatpak/exports/share", "/var/lib/snapd/desktop"},
	) {
		if folder := filepath.Join(dir, "applications"); filepath.IsAbs(dir) && !slices.Contains(o.folders, folder) {
			o.folders = append(o.folders, folder)
		}
	}

	for _, locale := range append(filepath.SplitList(get("LANGUAGE")), cmp.Or(get("LC_ALL"), get("LC_MESSAGES"), get("LANG"))) {
		o.locales = append(o.locales, variants(locale)...)
	}
	return o
}

// variants lists the forms of lang_COUNTRY.ENCODING@MODIFIER in the order in which they are looked up.
func variants(locale string) []string {
	locale, modifier, _ := strings.Cut(locale, "@")
	locale, _, _ = strings.Cut(locale, ".")
	language, _, _ := strings.Cut(locale, "_")
	if modifier == "" {
		return []string{locale, language}
	}
	return []string{locale + "@" + modifier, locale, language + "@" + modifier, language}
}

// shows applies OnlyShowIn and NotShowIn. The first of the desktop's names that either list has decides.
func (o owner) shows(g group) bool {
	for _, desktop := range o.desktops {
		if slices.Contains(strings.Split(g["OnlyShowIn"], ";"), desktop) {
			return true
		}
		if slices.Contains(strings.Split(g["NotShowIn"], ";"), desktop) {
			return false
		}
	}
	return g["OnlyShowIn"] == ""
}

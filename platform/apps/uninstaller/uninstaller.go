// Package uninstaller recognises what removes an app. Windows and macOS show it beside the app, with no mark of its own.
package uninstaller

import (
	"regexp"
	"slices"
	"sync"
)

var words = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)unins[t\d]|d[eé]s?instal|disinstall|^(unwise\d*|msiexec|remove)( |$)|(^| )(--?|/)remove|` +
		`解除安裝|移除|卸载|アンインストール|제거|удал[еи]`)
})

// Mentioned tells whether any of the texts, which are names or a command's arguments, points to an uninstaller.
// It errs toward yes, since an app that an agent cannot open costs less than one that it removes.
func Mentioned(texts ...string) bool { return slices.ContainsFunc(texts, words().MatchString) }

//go:build unix

package settings

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLinkedFileIsSavedThroughItsLink(t *testing.T) {
	target, link := put(t, sample), filepath.Join(t.TempDir(), "settings.json")
	must(t, os.Symlink(target, link))
	_, err := open(t, link).Save(Default())
	must(t, err)
	if to, err := os.Readlink(link); to != target || len(open(t, target).Current().Agents) != 0 {
		t.Errorf("the link leads to %q, %v, which holds %s", to, err, content(target))
	}
}

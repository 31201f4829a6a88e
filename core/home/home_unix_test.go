//go:build unix

package home_test

import (
	"io/fs"
	"os"
	"testing"

	"deskhand/core/home"
)

func TestClaimMakesAFolderPrivateUnlessItIsShared(t *testing.T) {
	for before, want := range map[fs.FileMode]fs.FileMode{0o755: 0o700, fs.ModeSticky | 0o777: 0o777} {
		dir := t.TempDir()
		must(t, os.Chmod(dir, before))
		claim, refusal := home.Dir(dir).Claim()
		if refusal == nil {
			claim.Release()
		}
		info, err := os.Stat(dir)
		if must(t, err); info.Mode().Perm() != want || (refusal == nil) != (want == 0o700) {
			t.Errorf("%v became %v, %v", before, info.Mode(), refusal)
		}
	}
}

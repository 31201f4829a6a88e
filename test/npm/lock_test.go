package npm

import (
	"bytes"
	"os"
	"testing"
)

// An address would tie everyone to the registry of whoever last ran npm install.
func TestLockFileNamesNoRegistry(t *testing.T) {
	lock, err := os.ReadFile("package-lock.json")
	if err != nil || bytes.Contains(lock, []byte(`"resolved"`)) {
		t.Errorf("package-lock.json must have no \"resolved\" field, as .npmrc sees to (%v)", err)
	}
}

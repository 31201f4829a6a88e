//go:build wide

package npm

import "testing"

func TestWideScriptsPassTheTypeCheck(t *testing.T) {
	if complaints := Node(t, "node_modules/typescript/bin/tsc"); complaints != "" {
		t.Error(complaints)
	}
}

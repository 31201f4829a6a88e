package gnome

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"deskhand/platform"
)

func TestEachShellGetsAnExtensionThatItCanLoad(t *testing.T) {
	for version, module := range map[string]bool{"42.9": false, "43.9": false, "44.0": false, "45.beta": true, "48.7": true, "52": true} {
		files, err := extensionFor(version)
		if err != nil {
			t.Fatal(err)
		}
		var metadata struct {
			Versions []string `json:"shell-version"`
		}
		if err := json.Unmarshal(files["metadata.json"], &metadata); err != nil || !slices.Contains(metadata.Versions, version[:2]) {
			t.Errorf("GNOME %s would refuse %s (%v)", version, files["metadata.json"], err)
		}
		code := string(files["extension.js"])
		if strings.Contains(code, "export default") != module || strings.Contains(code, "function init") == module {
			t.Errorf("GNOME %s gets the wrong entry point", version)
		}
	}
	for _, version := range []string{"3.38.6", "", "next"} {
		if _, err := extensionFor(version); !errors.As(err, new(*platform.UnavailableError)) || NeedsSetup(err) {
			t.Errorf("GNOME %q: got %v, want a refusal that setup does not cure", version, err)
		}
	}
}

func TestInstallWithoutGNOMESaysSo(t *testing.T) {
	err := Install(t.Context(), []string{"PATH=" + t.TempDir(), "HOME=" + t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), "GNOME Shell is not installed") {
		t.Errorf("got %v", err)
	}
}

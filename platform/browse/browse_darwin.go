package browse

import (
	"os/exec"

	"github.com/pkg/browser"
)

func open(link string) error { return notOpened(browser.OpenURL(link)) }

// macOS always has a default browser, since Safari cannot be removed.
func check() (string, error) {
	path, err := exec.LookPath("open")
	return path, notOpened(err)
}

package browse

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/pkg/browser"

	"deskhand/platform"
)

// timeToFail is how long the opener is watched. It lasts as long as the browser does, if it had to start one.
const timeToFail = time.Second

func open(link string) error {
	if err := reachesOwner(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- browser.OpenURL(link) }()
	select {
	case <-time.After(timeToFail):
		return nil
	case err := <-ended:
		if errors.Is(err, exec.ErrNotFound) {
			return noOpener()
		}
		return notOpened(err)
	}
}

func check() (string, error) {
	if _, err := exec.LookPath("xdg-open"); err != nil {
		return "", noOpener()
	}
	if err := reachesOwner(); err != nil {
		return "", err
	}
	// The order is xdg-open's own.
	handler, _ := exec.Command("xdg-mime", "query", "default", "x-scheme-handler/https").Output()
	if name := strings.TrimSpace(string(handler)); name != "" && hasDisplay() {
		return "xdg-open, with " + name, nil
	}
	if name := os.Getenv("BROWSER"); name != "" {
		return "xdg-open, with " + name, nil
	}
	if path, err := exec.LookPath("x-www-browser"); err == nil {
		return "xdg-open, with " + path, nil
	}
	return "", noBrowser("This desktop has no default browser.")
}

func hasDisplay() bool { return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" }

// reachesOwner refuses where xdg-open would turn to a text browser, which fetches the page for nobody and reports success.
// BROWSER is how a remote session sends links to the owner's own screen.
func reachesOwner() error {
	if hasDisplay() || os.Getenv("BROWSER") != "" {
		return nil
	}
	return &platform.UnavailableError{
		Reason: "There is no display to show a browser on.",
		Remedy: "Start Deskhand from within a desktop session, or name a program that opens links in BROWSER.",
	}
}

func noOpener() error {
	return &platform.UnavailableError{Reason: "xdg-open, which opens links, is missing.", Remedy: "Install the package xdg-utils."}
}

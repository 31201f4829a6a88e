package autostart

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"deskhand"
)

func location() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", deskhand.App().ID+".desktop"), err
}

func render(command []string, home string) ([]byte, error) {
	// GLib looks the program up before it turns %% back into %, and the spec forbids = in its name.
	if strings.ContainsAny(command[0], "%=") {
		command = append([]string{"sh", "-c", `exec "$0" "$@"`}, command...)
	}
	if home != "" {
		command = append([]string{"env", homeVariable + "=" + home}, command...)
	}
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = quote(word)
	}
	app := deskhand.App()
	return fmt.Appendf(nil, "[Desktop Entry]\nType=Application\nName=%s\nIcon=%s\nExec=%s\nTerminal=false\n",
		app.Name, app.ID, strings.Join(words, " ")), nil
}

// quote writes one argument of an Exec key. Each backslash that quoting adds is doubled again, as in any string value.
func quote(word string) string {
	word = strings.ReplaceAll(word, "%", "%%")
	if word != "" && !strings.ContainsAny(word, " \"'\\><~|&;$*?#()`") {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`).Replace(word) + `"`
}

// isOn sees the two keys by which a desktop's settings turn an entry off and keep its file.
func isOn(entry []byte) (bool, error) {
	off, err := regexp.Match(`(?mi)^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$`, entry)
	return !off, err
}

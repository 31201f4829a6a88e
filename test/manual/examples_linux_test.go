package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"deskhand/test/rig"
)

// A page's sh blocks run as one script, for an owner who has a running engine and a repository at ~/code.
// What builds, installs or only illustrates is fenced as another language.
func TestExamplesRun(t *testing.T) {
	example, tested := regexp.MustCompile("(?ms)^```sh\n(.*?)^```$"), 0
	for _, page := range pages() {
		script := ""
		for _, block := range example.FindAllStringSubmatch(read(t, page), -1) {
			script += block[1]
		}
		if script == "" {
			continue
		}
		tested++
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Setenv("PATH", r.Bin+":"+os.Getenv("PATH"))
			r.Serve()
			// The README's examples are typed in a checkout that has been built.
			if err := os.Symlink(r.Bin, filepath.Join(r.Work, "bin")); err != nil {
				t.Fatal(err)
			}
			const prepare = "git init --quiet ~/code\n" +
				"git -C ~/code -c user.name=Owner -c user.email=owner@example.com commit --quiet --allow-empty --message Start\n"
			if output, err := r.Command("bash", "-exo", "pipefail", "-c", prepare+script).CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
	if tested == 0 {
		t.Error("no page has an example")
	}
}

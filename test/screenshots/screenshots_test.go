//go:build screenshots && linux

package screenshots

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/gui/words"
	"deskhand/test/desktop"
	"deskhand/test/rig"
	"deskhand/test/sight"
)

var all = flag.String("all", "", "write every screen to this folder, and nothing to docs/images")

// project has a fixed path, since the pictures show it.
const project = "/tmp/projects/website"

func TestScreenshots(t *testing.T) {
	for _, style := range []struct {
		theme, language, suffix string
		published               []string
	}{
		{"light", words.English, "", []string{"welcome", "agent", "activity", "running", "tray"}},
		{"dark", words.English, "-dark", nil},
		{"light", words.Chinese, "-zh-TW", nil},
		{"dark", words.Chinese, "-dark-zh-TW", []string{"activity"}},
	} {
		if *all == "" && style.published == nil {
			continue
		}
		t.Run(style.theme+"-"+style.language, func(t *testing.T) {
			d := desktop.X11(t)
			d.Setenv("FYNE_THEME", style.theme)
			d.Setenv("LANGUAGE", strings.ReplaceAll(style.language, "-", "_"))
			s := &studio{Owner: sight.At(t, d), Words: words.For(style.language), t: t, desktop: d, rig: rig.New(t, d.Env()...)}
			s.path = func(name string) string {
				if *all != "" {
					return filepath.Join(*all, name+style.suffix+".png")
				} else if slices.Contains(style.published, name) {
					return filepath.Join(rig.Root(), "docs", "images", name+style.suffix+".png")
				}
				return ""
			}
			s.furnish()
			engine := s.rig.StartTray()
			s.welcome()
			s.work()
			s.tour()
			engine.Kill()
			s.shoot("gone", s.T("Start Deskhand"))
		})
	}
}

type studio struct {
	*sight.Owner
	words.Words
	t       *testing.T
	desktop *desktop.Xorg
	rig     *rig.Rig
	path    func(name string) string
}

func (s *studio) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// furnish makes a small project, and the folders by which agent programs are found.
func (s *studio) furnish() {
	s.must(os.Mkdir(filepath.Dir(project), 0o700))
	s.t.Cleanup(func() { _ = os.RemoveAll(filepath.Dir(project)) })
	s.desktop.Output("git", "init", "--quiet", "--initial-branch=main", project)
	for name, content := range map[string]string{
		"index.html": "<h1>Hello</h1>\n",
		"Makefile": "test:\n\t@echo 'about.html: broken link to /contact'; exit 1\n" +
			"preview:\n\t@for page in index about blog contact; do echo \"built $$page.html\"; done; sleep 600\n",
	} {
		s.must(os.WriteFile(filepath.Join(project, name), []byte(content), 0o600))
	}
	for _, folder := range []string{".claude", ".codex", ".cursor", ".config/Code/User"} {
		s.must(os.MkdirAll(filepath.Join(s.desktop.Home, folder), 0o700))
	}
}

func (s *studio) welcome() {
	s.shoot("welcome", "Claude Code")
	s.Click("Claude Code")
	s.shoot("limits", s.T("Run programs"))
	s.Click(s.T("Add a folder…"))
	s.shoot("picker", s.T("Choose"))
	s.Click(s.T("Cancel"))
	s.Click(s.T("Connect"))
	s.shoot("waiting", s.T("Waiting for its first call…"))
	s.rig.Agent("claude-code").Must("agent.info", nil)
	s.shoot("arrived", s.T("Finish"))
	s.Click(s.T("Finish"))
}

func (s *studio) work() {
	s.rig.MustRun("agent", "set", "claude-code", "--allow", "shell,app", "--folder", project)
	claude, codex := s.rig.Agent("claude-code"), s.rig.AddAgent("codex", "--allow", "files", "--folder", project)
	codex.Must("fs.read", rig.Args{"path": "index.html"})
	codex.Must("fs.edit", rig.Args{"path": "index.html", "old": "Hello", "new": "Welcome"})
	codex.Fail("shell.run", rig.Args{"command": "npm", "args": []string{"publish"}}, action.PermissionDenied)
	claude.Must("shell.run", rig.Args{"command": "make", "args": []string{"test"}})
	claude.Must("system.notify", rig.Args{"title": "One test fails", "body": "about.html links to a page that does not exist yet."})
	claude.Must("app.list", nil)
	status := rig.Request("shell.run", rig.Args{"command": "git", "args": []string{"status"}})
	status.Reason = "See what changed before committing"
	<-claude.Go(s.t.Context(), status)
	claude.Must("shell.start", rig.Args{"command": "make", "args": []string{"preview"}})
	claude.Must("system.notify", rig.Args{"title": "The preview is ready", "body": "All four pages were built."})
	s.rig.MustRun("agent", "set", "claude-code", "--commands", "ask", "--command", "git status", "--command", "make ...")
}

func (s *studio) tour() {
	s.shoot("agent", project)
	s.ScrollTo(s.T("Add command"))
	s.shoot("agent-commands", s.T("Add command"))
	s.ScrollTo(s.T("Remove…"))
	s.shoot("agent-more", s.T("Remove…"))
	s.Click(s.T("Agents"))
	s.shoot("agents", "codex")
	s.Click(s.T("Activity"))
	ran := "claude-code " + s.T("ran %s", "git status")
	s.shoot("activity", ran)
	s.Click(ran)
	s.shoot("call", s.T("Its reason"))
	s.Press("Escape")
	s.Click(s.T("Export…"))
	s.shoot("export", "JSON Lines")
	s.Press("Escape")

	push := rig.Request("shell.run", rig.Args{"command": "git", "args": []string{"push", "origin", "main"}})
	push.Reason = "Publish the corrected home page"
	s.rig.Agent("claude-code").Go(s.t.Context(), push)
	s.See(s.T("Review"))
	s.menu()
	s.Click(s.T("Review"))
	s.SeeReady(s.T("Allow once"))
	s.shoot("running", "built contact.html")
	s.Click(s.T("Deny"))
	s.SeeNo(s.T("Deny"))
	s.Click(s.T("Details"))
	s.shoot("job", s.T("Copy output"))
	s.Press("Escape")
	s.Click(s.T("Notifications"))
	s.shoot("notifications", "One test fails")
	s.Click(s.T("Settings"))
	s.shoot("settings", s.T("Start at login"))
	s.ScrollTo(s.T("Tray icon"))
	s.shoot("checkup", s.T("Tray icon"))
	rig.Do(s.rig, api.Pause, api.None{})
	s.Click(s.T("Quit"))
	s.shoot("quit", s.T("Stop and quit"))
}

func (s *studio) menu() {
	s.desktop.Output("dunstctl", "close-all")
	s.desktop.Output("xdotool", "set_desktop", "1")
	s.SeeNo(s.T("Review"))
	s.ClickAt(image.Pt(16, 16))
	s.Point(image.Pt(900, 600))
	area := s.Menu()
	s.save("tray", image.Rectangle{Max: area.Max})
	s.Press("Escape")
	s.desktop.Output("xdotool", "set_desktop", "0")
}

// shoot saves the window once it shows the text.
func (s *studio) shoot(name, text string) {
	s.t.Helper()
	s.Point(image.Pt(1270, 710))
	s.desktop.Output("dunstctl", "close-all")
	s.See(text)
	info := s.desktop.Output("xwininfo", "-id", s.desktop.WaitForWindow("Deskhand").ID)
	field := func(label string) int {
		_, rest, _ := strings.Cut(info, label)
		value, err := strconv.Atoi(strings.Fields(rest)[0])
		s.must(err)
		return value
	}
	s.save(name, image.Rect(0, 0, field("Width:"), field("Height:")).Add(image.Pt(field("upper-left X:"), field("upper-left Y:"))))
}

func (s *studio) save(name string, area image.Rectangle) {
	if path := s.path(name); path != "" {
		var file bytes.Buffer
		s.must(png.Encode(&file, s.Still().SubImage(area)))
		s.must(os.MkdirAll(filepath.Dir(path), 0o755))
		// A palette makes the file a third of the size.
		shrink := exec.Command("convert", "png:-", "+dither", "-colors", "255", "-strip", "png8:"+path)
		shrink.Stdin = &file
		s.must(shrink.Run())
	}
}

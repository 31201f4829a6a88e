//go:build unix

package userenv

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"deskhand/platform/proc"
)

const long = time.Minute

// desktop returns the environment of a program started from the desktop, with files in a fresh home folder.
func desktop(t *testing.T, shell string, files map[string]string) (env []string, home string) {
	t.Helper()
	path, err := proc.Look(shell, os.Environ())
	if err != nil {
		t.Fatalf("%v; run scripts/need shells", err)
	}
	home = t.TempDir()
	for name, text := range files {
		write(t, filepath.Join(home, name), text+"\n")
	}
	return []string{"SHELL=" + path, "HOME=" + home, "PATH=/usr/bin:/bin:/session", "DISPLAY=:7", "DESKHAND_HOME=here"}, home
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func onPath(env []string, dir string) bool {
	return slices.Contains(filepath.SplitList(proc.Getenv(env, "PATH")), dir)
}

func TestShellsGiveTheirLoginAndInteractivePath(t *testing.T) {
	const login, rc = "echo Welcome; PATH=/login:$PATH", "printf 'A=b'; case $- in *i*) PATH=/rc:$PATH; esac"
	type setup struct {
		shell string
		files map[string]string
	}
	setups := []setup{
		{"bash", map[string]string{".bash_profile": login + "; . ~/.bashrc", ".bashrc": rc}},
		{"bash", map[string]string{".profile": "set -x; exec 2>&1; " + login + "; . ~/.bashrc", ".bashrc": rc}},
		{"zsh", map[string]string{".zprofile": login, ".zshrc": rc}},
		{"tcsh", map[string]string{".login": "setenv PATH /login:$PATH", ".tcshrc": "echo hi; setenv PATH /rc:$PATH"}},
	}
	if runtime.GOOS == "linux" {
		setups = append(setups,
			setup{"bash", map[string]string{".bash_profile": login, ".bashrc": rc}},
			setup{"fish", map[string]string{
				".config/fish/config.fish": "status is-login; and set PATH /login $PATH; status is-interactive; and set PATH /rc $PATH",
				// Without this folder, fish would start indexing the manual.
				".local/share/fish/generated_completions/none": "",
			}})
	}
	for _, s := range setups {
		own, _ := desktop(t, s.shell, s.files)
		if env := ask(own, long, long)(); !onPath(env, "/login") || !onPath(env, "/rc") || !onPath(env, "/session") {
			t.Errorf("%v: PATH is %q", s, proc.Getenv(env, "PATH"))
		}
	}
}

func TestSessionVariablesWin(t *testing.T) {
	own, _ := desktop(t, "sh", map[string]string{".profile": "export DISPLAY=:0 DESKHAND_HOME=x DESKHAND_AGENT=x LINES2='a\nb=c'"})
	env := ask(own, long, long)()
	for name, want := range map[string]string{
		"DISPLAY": ":7", "DESKHAND_HOME": "here", "DESKHAND_AGENT": "", "DESKHAND_READING_ENV": "", "PWD": "", "LINES2": "a\nb=c",
	} {
		if got := proc.Getenv(env, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestHungShellIsEndedAndLoginFilesStillCount(t *testing.T) {
	own, home := desktop(t, "sh", map[string]string{".profile": "PATH=/login:$PATH; case $- in *i*) sleep 100 & echo $! >pid; wait; esac"})
	if env := ask(own, long, 2*time.Second)(); !onPath(env, "/login") {
		t.Errorf("PATH is %q", proc.Getenv(env, "PATH"))
	}
	text, _ := os.ReadFile(filepath.Join(home, "pid"))
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	eventually(t, func() bool { return syscall.Kill(pid, 0) != nil })
}

func TestLateAnswerIsAdopted(t *testing.T) {
	own, home := desktop(t, "sh", map[string]string{".profile": "until test -e go; do sleep 0.05; done; PATH=/login:$PATH"})
	env := ask(own, time.Millisecond, long)
	if !slices.Equal(env(), own) {
		t.Errorf("before the answer: %q", env())
	}
	write(t, filepath.Join(home, "go"), "")
	eventually(t, func() bool { return onPath(env(), "/login") })
}

func TestShellThatDoesNotAnswerLeavesOurOwn(t *testing.T) {
	quits, _ := desktop(t, "sh", map[string]string{".profile": "echo PATH=/banner; exit"})
	for _, own := range [][]string{quits, {"SHELL=/nowhere"}} {
		if env := ask(own, long, long)(); !slices.Equal(env, own) {
			t.Errorf("got %q, want %q", env, own)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Welcome\x00\n+ printf MARK; printf MARK\n", "a\nb=c", "logout")
	f.Fuzz(func(t *testing.T, before, value, after string) {
		parse(before, "MARK")
		if strings.Contains(value+" "+after, "MARK") || strings.Contains(value, "\x00") {
			return
		}
		got, ok := parse(before+"MARKA="+value+"\x00B=\x00MARK"+after, "MARK")
		if !ok || !slices.Equal(got, []string{"A=" + value, "B="}) {
			t.Errorf("got %q", got)
		}
	})
}

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > long {
			t.Fatal("gave up waiting")
		}
	}
}

//go:build windows

package proc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
	"pgregory.net/rapid"
)

const programSuffix = ".exe"

func pidOf(l *link) int { return l.process.Pid }

func isAlive(pid int) bool {
	_, alive := nameOf(uint32(pid))
	return alive
}

// inspect prints the state of the console, and spoils its code page for the next command.
func inspect() {
	page, _ := windows.GetConsoleOutputCP()
	window, _, _ := kernel32.NewProc("GetConsoleWindow").Call()
	fmt.Println(page, windows.IsWindowVisible(windows.HWND(window)))
	_ = windows.SetConsoleOutputCP(437)
}

func TestConsoleIsUTF8AndUnseen(t *testing.T) {
	r := newRunner(t)
	for range 2 {
		if got := outputOf(t, r, actorSpec("inspect")); got != "65001 false\n" {
			t.Errorf("code page and visibility: %q", got)
		}
	}
}

// batchSpec describes a batch file that hands its arguments on, as npm.cmd does.
func batchSpec(t *testing.T) Spec {
	dir := filepath.Join(t.TempDir(), "Program Files (x86)")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	script := "@\"" + executable() + "\" --child=actor args %*\r\n"
	return Spec{Path: writeFile(t, filepath.Join(dir, "npm.cmd"), script), Dir: dir, Env: os.Environ()}
}

func TestBatchArgumentsArriveUnchangedOrAreRefused(t *testing.T) {
	r, spec := newRunner(t), batchSpec(t)
	checkArrival(t, r, spec, []string{"a&echo", "", "a b", ">x", "left-pad@^1.2", `C:\dir\`, "(a|b)", "a=b;c,d", "工具"})
	for _, arg := range []string{"%PATH%", `"`, "!PATH!", "a\nb", `a b\`, strings.Repeat("a", 9000)} {
		refused := spec
		refused.Args = []string{arg}
		if _, err := r.Start(refused); !errors.Is(err, ErrArguments) {
			t.Errorf("%.20q: %v", arg, err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		var accepted []string
		for _, arg := range anyArgs().Draw(t, "args") {
			if CheckArgs(spec.Path, []string{arg}) == nil {
				accepted = append(accepted, arg)
			}
		}
		checkArrival(t, r, spec, accepted)
	})
}

func TestBatchExitCode(t *testing.T) {
	p, _ := start(t, newRunner(t), Spec{Path: writeFile(t, filepath.Join(t.TempDir(), "fail.BAT"), "@exit /b 4\r\n"), Env: os.Environ()})
	if exit := p.Wait(); exit != (Exit{Code: 4}) {
		t.Errorf("exit %+v", exit)
	}
}

func TestLookFollowsPathExt(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"npm", "npm.js", "npm.cmd", "both.exe", "both.cmd"} {
		writeFile(t, filepath.Join(dir, name), "")
	}
	for _, c := range []struct{ command, pathExt, want string }{
		{"npm", ".JS;.EXE;.CMD", "npm.cmd"},
		{"NPM.cmd", ".EXE", "npm.cmd"},
		{"both", ".CMD; .EXE;", "both.cmd"},
		{"both", "", "both.exe"},
		{"npm", ".CPL", "npm.cmd"},
	} {
		got, err := Look(c.command, []string{`Path="` + dir + `"`, "PathExt=" + c.pathExt})
		if !strings.EqualFold(got, filepath.Join(dir, c.want)) {
			t.Errorf("%+v: %q, %v", c, got, err)
		}
	}
	for _, command := range []string{"dir", "COPY", "start"} {
		if _, err := Look(command, pathEnv(dir)); !errors.Is(err, ErrNotProgram) {
			t.Errorf("%s: %v", command, err)
		}
	}
}

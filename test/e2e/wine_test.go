//go:build wide && linux

package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desktop"
	"deskhand/test/wine"
)

// windowsPC is a Windows with Deskhand running on it, and an agent that may do everything in C:\work.
type windowsPC struct {
	*wine.Windows
	t            testing.TB
	console, act string
	engine       *desktop.Process
}

// startWindowsPC starts the engine with a program's arguments. With no program, that is the console one.
func startWindowsPC(t testing.TB, program string, args ...string) windowsPC {
	t.Helper()
	pc := windowsPC{
		t:       t,
		console: wine.Build(t, "deskhand/cmd/deskhand", "deskhand.exe"),
		act:     wine.Build(t, "deskhand/test/wine/owner/act", "act.exe"),
	}
	pc.Windows = wine.Start(t)
	pc.Setenv("DESKHAND_HOME", `C:\data`)
	if program == "" {
		program = pc.console
	}
	pc.write("work/.keep", "")
	pc.engine = pc.StartCommand(pc.Program(program, args...))
	pc.WaitFor("the endpoint", func() bool {
		_, err := os.Stat(filepath.Join(pc.Drive, "data/endpoint.json"))
		return err == nil
	})
	pc.run(pc.console, "agent", "add", "tester", "--allow", "shell,app,files", "--folder", `C:\work`)
	return pc
}

func (pc windowsPC) write(path, content string) {
	pc.t.Helper()
	path = filepath.Join(pc.Drive, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		pc.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		pc.t.Fatal(err)
	}
}

func (pc windowsPC) run(program string, args ...string) string {
	pc.t.Helper()
	output, err := pc.Run(pc.Program(program, args...))
	if err != nil {
		pc.t.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, output)
	}
	return output
}

// sees waits until the owner sees something, by a way that does not go through Deskhand.
func (pc windowsPC) sees(want string, args ...string) {
	pc.t.Helper()
	pc.WaitFor(fmt.Sprintf("%q to give %s", args, want), func() bool { return pc.run(pc.act, args...) == want })
}

// call makes a call that must end in the outcome, which is "success" or an error's code, and returns its result.
func (pc windowsPC) call(outcome, action, arguments string) map[string]any {
	pc.t.Helper()
	output, exit := pc.Run(pc.Program(pc.console, "call", action, arguments, "--agent", "tester"))
	var answer struct {
		Status string
		Result map[string]any
		Error  struct{ Code string }
	}
	err := json.NewDecoder(strings.NewReader(output)).Decode(&answer)
	if err != nil || answer.Status != outcome && answer.Error.Code != outcome || (exit == nil) != (outcome == "success") {
		pc.t.Fatalf("%s %s: want %s, got %v and\n%s", action, arguments, outcome, exit, output)
	}
	return answer.Result
}

// gives makes a call that must succeed, with a field of its result that holds the text.
func (pc windowsPC) gives(action, arguments, field, text string) {
	pc.t.Helper()
	if result := pc.call("success", action, arguments); !strings.Contains(fmt.Sprint(result[field]), text) {
		pc.t.Errorf("%s %s: want %q in %s, got %v", action, arguments, text, field, result)
	}
}

func (pc windowsPC) quit() {
	pc.t.Helper()
	pc.run(pc.console, "quit")
	pc.WaitFor("the engine to end", func() bool {
		select {
		case <-pc.engine.Done():
			return true
		default:
			return false
		}
	})
}

func TestWideWindowsConsole(t *testing.T) {
	pc := startWindowsPC(t, "", "serve", "--port", "0")
	for _, part := range []struct {
		name string
		run  func(windowsPC)
	}{{"commands", windowsPC.runsCommands}, {"jobs", windowsPC.runsAJob}, {"files", windowsPC.handlesFiles}, {"apps", windowsPC.handlesNotepad}} {
		t.Run(part.name, func(t *testing.T) {
			pc := pc
			pc.t = t
			part.run(pc)
		})
	}
	pc.call("UNAVAILABLE", "system.notify", `{"title":"Wine has no toasts"}`)
	if kept := pc.run(pc.console, "notifications"); !strings.Contains(kept, "Wine has no toasts") {
		t.Errorf("the notifications are:\n%s", kept)
	}
	pc.quit()
	// Notepad outlives Deskhand, with its unsaved text.
	pc.sees("unsaved", "read", untitledNotepad)
}

const untitledNotepad = "Untitled - Notepad"

func (pc windowsPC) handlesNotepad() {
	pc.run(pc.act, "install", `Accessories\記事本`, `C:\windows\system32\notepad.exe`)
	pc.run(pc.act, "install", "Minesweeper", `C:\windows\system32\winemine.exe`)
	pc.call("NOT_FOUND", "app.open", `{"app":"nosuchapp"}`)

	pc.gives("app.open", `{"app":"記事本"}`, "windowSeen", "true")
	pc.sees("true", "exists", untitledNotepad)
	pc.gives("app.list", `{}`, "apps", untitledNotepad)
	pc.gives("app.open", `{"app":"minesweeper"}`, "windowSeen", "true")
	pc.sees("WineMine", "front")
	pc.call("success", "app.activate", `{"app":"Notepad"}`)
	pc.sees(untitledNotepad, "front")

	pc.run(pc.act, "minimise", untitledNotepad)
	pc.sees("true", "minimised", untitledNotepad)
	pc.gives("app.open", `{"app":"notepad"}`, "alreadyRunning", "true")
	pc.sees("false", "minimised", untitledNotepad)
	pc.sees(untitledNotepad, "front")

	pc.gives("app.close", `{"app":"notepad"}`, "closed", "1")
	pc.sees("false", "exists", untitledNotepad)
	pc.sees("true", "exists", "WineMine")

	pc.gives("app.open", `{"app":"notepad"}`, "alreadyRunning", "false")
	pc.run(pc.act, "type", untitledNotepad, "unsaved")
	pc.call("STILL_OPEN", "app.close", `{"app":"notepad"}`)
	pc.sees("unsaved", "read", untitledNotepad)
}

func (pc windowsPC) runsCommands() {
	pc.gives("shell.which", `{"command":"hostname"}`, "path", "hostname.exe")
	pc.gives("shell.run", `{"command":"cmd","args":["/c","cd"]}`, "stdout", `C:\work`)
	pc.gives("shell.run", `{"command":"cmd","args":["/c","exit","3"]}`, "exitCode", "3")
	pc.call("NOT_FOUND", "shell.run", `{"command":"dir"}`)

	pc.write("work/tools/greet.cmd", "@echo hello %1\r\n")
	pc.gives("shell.run", `{"command":"greet","binDir":"tools","args":["a&calc"]}`, "stdout", "a&calc")
}

func (pc windowsPC) runsAJob() {
	id := pc.call("success", "shell.start", `{"command":"cmd"}`)["jobId"]
	pc.call("success", "shell.write", fmt.Sprintf(`{"jobId":%q,"text":"echo 4^2\r\n"}`, id))
	pc.gives("shell.read", fmt.Sprintf(`{"jobId":%q,"until":"42","waitMs":30000}`, id), "stdout", "42")
	pc.gives("shell.jobs", `{}`, "jobs", "running")
	pc.gives("shell.stop", fmt.Sprintf(`{"jobId":%q}`, id), "state", "stopped")
}

func (pc windowsPC) handlesFiles() {
	pc.call("success", "fs.write", `{"path":"new\\筆記.txt","content":"one\r\ntwo\r\n"}`)
	pc.gives("fs.edit", `{"path":"C:/work/new/筆記.txt","old":"two","new":"three"}`, "replacements", "1")
	pc.gives("fs.read", `{"path":"new/筆記.txt"}`, "content", "three")
	pc.gives("fs.list", `{"path":"new"}`, "total", "1")
	if got, err := os.ReadFile(filepath.Join(pc.Drive, "work/new/筆記.txt")); string(got) != "one\r\nthree\r\n" {
		pc.t.Errorf("the file holds %q, %v", got, err)
	}
	pc.call("PERMISSION_DENIED", "fs.read", `{"path":"..\\data\\settings.json"}`)
}

func TestWideWindowsTray(t *testing.T) {
	pc := startWindowsPC(t, wine.BuildGUI(t, "deskhand/cmd/tray", "deskhand-tray.exe"), "--port", "0", "--background")
	pc.gives("agent.info", `{}`, "os", "windows")
	pc.gives("shell.run", `{"command":"cmd","args":["/c","echo","hello"]}`, "stdout", "hello")
	pc.quit()
}

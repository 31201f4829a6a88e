package words

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/text"
)

// subject holds the arguments that a sentence may name.
type subject struct {
	Command  string   `json:"command"`
	Args     []string `json:"args"`
	App      string   `json:"app"`
	WindowID string   `json:"windowId"`
	URL      string   `json:"url"`
	Title    string   `json:"title"`
	Path     string   `json:"path"`
	Name     string   `json:"name"`
	ID       string   `json:"id"`
	Value    string   `json:"value"`
}

// Sentence tells a line of the history. It says that something was done only if it was.
func (w Words) Sentence(call api.Call) string {
	var about subject
	_ = json.Unmarshal(call.Arguments, &about) // A refused call may hold anything, and its detail shows what.
	if call.Agent == "" {
		return w.ownerSentence(call.Action, about)
	}
	did, do := w.deed(strings.TrimPrefix(call.Action, action.Prefix), about)
	switch {
	case call.DryRun:
		return w.T("%s checked whether it may %s", call.Agent, do)
	case call.Status == api.Success:
		return call.Agent + " " + did
	case call.Status == api.Running:
		return w.T("%s asked to %s", call.Agent, do)
	}
	return w.T("%s tried to %s", call.Agent, do)
}

// deed words an action as done, and as to be done.
func (w Words) deed(name string, s subject) (did, do string) {
	command, app := Command(s.Command, s.Args), cmp.Or(s.App, w.T("window %s", s.WindowID))
	switch name {
	case "shell.run":
		return w.T("ran %s", command), w.T("run %s", command)
	case "shell.start":
		return w.T("started the job %s", command), w.T("start the job %s", command)
	case "shell.which":
		return w.T("looked for the program %s", s.Command), w.T("look for the program %s", s.Command)
	case "shell.read":
		return w.T("read a job's output"), w.T("get a job's output")
	case "shell.write":
		return w.T("sent input to a job"), w.T("send input to a job")
	case "shell.stop":
		return w.T("stopped a job"), w.T("stop a job")
	case "shell.jobs":
		return w.T("listed its jobs"), w.T("list its jobs")
	case "app.list":
		return w.T("listed your apps"), w.T("list your apps")
	case "app.open":
		return w.T("opened %s", s.App), w.T("open %s", s.App)
	case "app.activate":
		return w.T("switched to %s", app), w.T("switch to %s", app)
	case "app.close":
		return w.T("closed %s", app), w.T("close %s", app)
	case "system.open_url":
		return w.T("opened the link %s", s.URL), w.T("open the link %s", s.URL)
	case "system.notify":
		return w.T("sent the notification “%s”", s.Title), w.T("send the notification “%s”", s.Title)
	case "fs.list":
		return w.T("looked in the folder %s", s.Path), w.T("look in the folder %s", s.Path)
	case "fs.read":
		return w.T("read the file %s", s.Path), w.T("read from the file %s", s.Path)
	case "fs.write":
		return w.T("wrote the file %s", s.Path), w.T("write the file %s", s.Path)
	case "fs.edit":
		return w.T("edited the file %s", s.Path), w.T("edit the file %s", s.Path)
	case "agent.info":
		return w.T("looked up what it may do"), w.T("look up what it may do")
	}
	return w.T("used %s", name), w.T("use %s", name)
}

func (w Words) ownerSentence(name string, s subject) string {
	agent := cmp.Or(s.Name, s.ID)
	switch name {
	case "settings.agent.add":
		return w.T("You added the agent %s", agent)
	case "settings.agent.set":
		return w.T("You changed what %s may do", agent)
	case "settings.agent.remove":
		return w.T("You removed the agent %s", agent)
	case "settings.agent.rotate":
		return w.T("You replaced the token of %s", agent)
	case "settings.set":
		return w.T("You set “%s” to %s", w.Setting(s.ID), w.Period(s.Value))
	case "settings.pause":
		return w.T("You paused Deskhand")
	case "settings.resume":
		return w.T("You resumed Deskhand")
	case "history.clear":
		return w.T("You cleared activity")
	case "notifications.clear":
		return w.T("You cleared notifications")
	}
	return w.T("You made a change: %s", name)
}

// Outcome names an outcome.
func (w Words) Outcome(outcome api.Outcome) string {
	switch outcome {
	case api.Succeeded:
		return w.T("Done")
	case api.Refused:
		return w.T("Refused")
	case api.Unfinished:
		return w.T("Under way")
	}
	return w.T("Failed")
}

// Ending tells how a call went, more exactly than its outcome does.
func (w Words) Ending(call api.Call) string {
	switch {
	case call.Status == api.Interrupted:
		return w.T("Interrupted")
	case call.Status == api.Cancelled:
		return w.T("Stopped")
	case call.Code == action.Timeout:
		return w.T("Timed out")
	case call.Signal != "":
		return w.T("Ended by %s", call.Signal)
	case call.ExitCode != nil && *call.ExitCode != 0:
		return w.T("Failed with code %d", *call.ExitCode)
	}
	return w.Outcome(call.Outcome())
}

// Field is one argument of a call.
type Field struct{ Name, Value string }

// Arguments spells out each argument of a call in the order it was sent but with the program first, a list with an item a line.
func (w Words) Arguments(call api.Call) []Field {
	decoder := jsontext.NewDecoder(bytes.NewReader(call.Arguments), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if open, err := decoder.ReadToken(); err != nil {
		return nil
	} else if open.Kind() != '{' {
		return []Field{{w.T("As sent"), string(call.Arguments)}}
	}
	var fields []Field
	for decoder.PeekKind() == '"' {
		token, _ := decoder.ReadToken() // A failure shows at the next peek.
		name := token.String()
		value, _ := decoder.ReadValue()
		at := len(fields)
		if name == "command" {
			at = 0
		}
		fields = slices.Insert(fields, at, Field{w.argumentName(name), w.argumentValue(value)})
	}
	return fields
}

func (w Words) argumentName(name string) string {
	switch name {
	case "command":
		return w.T("Program")
	case "args":
		return w.T("Arguments")
	case "cwd":
		return w.T("Folder asked for")
	case "stdin", "text":
		return w.T("Input")
	case "env":
		return w.T("Variables")
	case "binDir":
		return w.T("Tools from")
	case "app":
		return w.T("App")
	case "url":
		return w.T("Link")
	case "title":
		return w.T("Title")
	case "body":
		return w.T("Text")
	case "path":
		return w.T("Path")
	}
	return name
}

func (w Words) argumentValue(value jsontext.Value) string {
	var (
		plain    string
		items    []string
		withheld map[string]int
	)
	switch {
	case json.Unmarshal(value, &plain) == nil:
		return plain
	case json.Unmarshal(value, &items) == nil:
		for i, item := range items {
			items[i] = text.Visible(Command(item, nil))
		}
		return strings.Join(items, "\n")
	case json.Unmarshal(value, &withheld) == nil && len(withheld) == 1:
		if size, ok := withheld["bytes"]; ok {
			return w.N(size, "%d byte, not stored", "%d bytes, not stored")
		}
	}
	return string(value)
}

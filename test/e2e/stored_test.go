//go:build linux

package e2e_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"deskhand/core/api"
	"deskhand/core/history"
	"deskhand/core/home"
	"deskhand/core/settings"
	"deskhand/test/rig"
)

var storeFixtures = flag.Bool("store-fixtures", false, "write the missing fixtures of the current data formats")

// storedListings is what the release that wrote a fixture listed from it.
type storedListings struct {
	Paused        bool               `json:"paused,omitzero"`
	Settings      map[string]string  `json:"settings,omitzero"`
	Agents        []api.Agent        `json:"agents,omitzero"`
	Calls         []api.Call         `json:"calls,omitzero"`
	Notifications []api.Notification `json:"notifications,omitzero"`
}

func storedSettings(r *rig.Rig) storedListings {
	listed := storedListings{Paused: rig.Do(r, api.GetStatus, api.None{}).Paused, Settings: map[string]string{}}
	for _, setting := range rig.Do(r, api.ListSettings, api.None{}) {
		listed.Settings[setting.ID] = setting.Value
	}
	delete(listed.Settings, api.Autostart)
	for _, agent := range rig.Do(r, api.ListAgents, api.None{}) {
		listed.Agents = append(listed.Agents, api.Agent{ID: agent.ID, Agent: agent.Agent})
	}
	return listed
}

func storedHistory(r *rig.Rig) storedListings {
	return storedListings{Calls: rig.Do(r, api.ListCalls, api.Query{}).Items, Notifications: rig.Do(r, api.ListNotifications, api.Query{}).Items}
}

func TestStoredFilesOfEveryVersionOpenWhole(t *testing.T) {
	t.Parallel()
	for _, format := range []struct {
		fixture string
		version int
		path    func(home.Dir) string
		list    func(*rig.Rig) storedListings
		// make returns a new file, and a rig whose engine serves from it.
		make func(t *testing.T, path func(home.Dir) string) ([]byte, *rig.Rig)
	}{
		{"settings-%d.json", settings.Version, home.Dir.Settings, storedSettings, usedFile},
		{"history-%d.db", history.Version(), home.Dir.History, storedHistory, usedFile},
		{"history-%d.db" + history.JournalSuffix, history.Version(), func(d home.Dir) string { return d.History() + history.JournalSuffix }, storedHistory, crashedJournal},
	} {
		for version := 1; version <= format.version; version++ {
			name := fmt.Sprintf(format.fixture, version)
			t.Run(name, func(t *testing.T) {
				fixture := "testdata/stored/" + name
				if _, err := os.Stat(fixture); err != nil {
					if !*storeFixtures || version != format.version {
						t.Fatalf("%v. Write that of the current version with: go test ./test/e2e -run TestStoredFiles -store-fixtures", err)
					}
					file, r := format.make(t, format.path)
					listed, err := json.Marshal(format.list(r), jsontext.WithIndent("  "), json.Deterministic(true))
					faultFree(t, err)
					faultFree(t, os.WriteFile(fixture, file, 0o644))
					faultFree(t, os.WriteFile(fixture+".listed", append(listed, '\n'), 0o644))
				}
				r := rig.New(t)
				faultFree(t, os.Mkdir(string(r.Data), 0o700))
				faultFree(t, os.WriteFile(r.Data.Settings(), fmt.Appendf(nil, `{"version":%d,"retention":"36500d"}`, settings.Version), 0o600))
				faultFree(t, os.WriteFile(format.path(r.Data), faultsRead(t, fixture), 0o600))
				r.Serve()
				var want storedListings
				faultFree(t, json.Unmarshal(faultsRead(t, fixture+".listed"), &want))
				compact := cmp.Transformer("compact", func(v jsontext.Value) string { v = v.Clone(); _ = v.Compact(); return string(v) })
				if diff := cmp.Diff(want, format.list(r), compact); diff != "" {
					t.Error(diff)
				}
				r.MustRun("resume")
				r.AddAgent("newcomer").Must("agent.info", nil)
			})
		}
	}
}

// usedFile uses every field of the settings and the database.
func usedFile(t *testing.T, path func(home.Dir) string) ([]byte, *rig.Rig) {
	r := rig.New(t)
	engine := r.Serve()
	for _, setting := range []string{"run-deadline 90s", "job-deadline 2d", "retention 30d", "port 18000", "language zh-TW"} {
		r.MustRun(strings.Fields("config set " + setting)...)
	}
	r.AddAgent("讀者", "--allow", "files", "--read-folder", "/usr/share").Call("shell.jobs", nil)
	agent := r.AddAgent("builder", "--allow", "shell,app", "--folder", "/usr", "--mute", "--pass-env", "GITHUB_TOKEN",
		"--commands", "ask", "--command", "sh -c ...", "--command", "git commit -m 'two words'")
	run := func(script string) api.Request {
		return rig.Request("shell.run", rig.Args{"command": "sh", "args": []string{"-c", script}})
	}
	dry := run("true")
	dry.DryRun, dry.Reason = true, "Check before the build"
	for _, req := range []api.Request{run("echo 完成"), run("echo failed >&2; exit 3"), run("kill $$"), dry, rig.Request("system.notify", rig.Args{"title": "Built", "body": "in\ntime"})} {
		<-agent.Go(t.Context(), req)
	}
	r.MustRun("notifications", "--mark-read")
	agent.Must("system.notify", rig.Args{"title": "Unread"})
	agent.Go(t.Context(), run("exec sleep 300"))
	rig.WaitFor(t, "the call to run", func() bool { return len(rig.Do(r, api.ListCalls, api.Query{Outcome: api.Unfinished}).Items) > 0 })
	r.MustRun("pause")
	engine.Kill()

	faultsQuit(t, r, r.Serve())
	file := faultsRead(t, path(r.Data))
	r.Serve()
	return file, r
}

// crashedJournal kills engines until one has folded none of its calls.
func crashedJournal(t *testing.T, path func(home.Dir) string) ([]byte, *rig.Rig) {
	for {
		r := rig.New(t)
		engine := r.Serve()
		agent := r.AddAgent("builder", "--allow", "shell", "--folder", "/usr")
		dry := rig.Request("shell.run", shArgs("true"))
		dry.DryRun, dry.Reason = true, "Check before the build"
		for _, req := range []api.Request{dry, rig.Request("fs.read", nil), rig.Request("shell.run", shArgs("echo 完成; exit 3")), rig.Request("shell.run", shArgs("kill $$"))} {
			<-agent.Go(t.Context(), req)
		}
		agent.Go(t.Context(), rig.Request("shell.run", shArgs("exec sleep 300")))
		rig.WaitFor(t, "the call to run", func() bool { return len(rig.Do(r, api.ListJobs, api.None{})) > 0 })
		engine.Kill()
		if file := faultsRead(t, path(r.Data)); bytes.HasPrefix(file, []byte(`{"id":1,`)) {
			r.Serve()
			return file, r
		}
	}
}

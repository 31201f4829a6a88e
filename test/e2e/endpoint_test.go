//go:build linux

package e2e_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	sockets "github.com/shirou/gopsutil/v4/net"

	"deskhand"
	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/home"
	"deskhand/test/rig"
)

// site is a running engine, with one agent whose approved folder is Work.
type site struct {
	*rig.Rig
	t      *testing.T
	engine *rig.Engine
	agent  *rig.Agent
}

func newSite(t *testing.T, grants ...string) *site {
	t.Helper()
	return siteOn(t, rig.New(t), grants...)
}

func siteOn(t *testing.T, r *rig.Rig, grants ...string) *site {
	t.Helper()
	s := &site{Rig: r, t: t, engine: r.Serve()}
	s.agent = r.AddAgent("helper", append(grants, "--folder", r.Work)...)
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// says checks that the text holds each part.
func (s *site) says(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%q is not in %.1000q", part, text)
		}
	}
}

// ends waits for the answer to a call, which must have the code, or with none be a success.
func (s *site) ends(answer <-chan api.Response, code action.Code) api.Response {
	s.t.Helper()
	response := <-answer
	if (response.Error == nil) != (code == "") || (code != "" && response.Error.Code != code) {
		s.t.Fatalf("want %q, got %s %s %+v", code, response.Status, response.Result, response.Error)
	}
	return response
}

func (s *site) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(s.Work, name))
	return err == nil
}

func (s *site) content(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.Work, name))
	return string(content)
}

func (s *site) newestCall() api.Call {
	s.t.Helper()
	return rig.Do(s.Rig, api.ListCalls, api.Query{Limit: 1}).Items[0]
}

// sleeper starts a call that runs until it is ended, and returns its answer and its process.
func (s *site) sleeper(ctx context.Context, agent *rig.Agent, id string) (<-chan api.Response, int) {
	s.t.Helper()
	file := agent.Name + "-" + strings.ReplaceAll(id, "/", "-")
	req := rig.Request("shell.run", rig.Args{"command": "sh", "args": []string{"-c", `echo $$ >"$0"; exec sleep 600`, file}, "timeoutMs": 600_000})
	req.ID = id
	answer := agent.Go(ctx, req)
	return answer, s.pidIn(file)
}

func (s *site) pidIn(file string) (pid int) {
	s.t.Helper()
	rig.WaitFor(s.t, "a process id in "+file, func() bool {
		line, whole := strings.CutSuffix(s.content(file), "\n")
		pid, _ = strconv.Atoi(line)
		return whole
	})
	return pid
}

func (s *site) runs(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

// reply is an answer as a client that is not ours sees it.
type reply struct {
	status int
	header http.Header
	body   string
}

// request sends the agent's token unless the headers, which are names and values in turn, say otherwise.
func (s *site) request(method, path string, body io.Reader, headers ...string) (reply, error) {
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.engine.URL+path, body)
	if err != nil {
		return reply{}, err
	}
	req.Header.Set("Authorization", "Bearer "+s.agent.Token)
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	req.Host = req.Header.Get("Host")
	transport := &http.Transport{}
	defer transport.CloseIdleConnections()
	res, err := transport.RoundTrip(req)
	if err != nil {
		return reply{}, err
	}
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	return reply{res.StatusCode, res.Header, string(text)}, err
}

// gets sends a request that must be answered with the status and, if that refuses it, with a code and a message.
func (s *site) gets(status int, method, path, body string, headers ...string) reply {
	s.t.Helper()
	got, err := s.request(method, path, strings.NewReader(body), headers...)
	s.must(err)
	var refusal api.Refusal
	explained := json.Unmarshal([]byte(got.body), &refusal) == nil && refusal.Error != nil && refusal.Error.Code != "" && refusal.Error.Message != ""
	if got.status != status || (status >= 400 && !explained) {
		s.t.Errorf("%s %s %.80q %q: want %d, got %d %.300s", method, path, body, headers, status, got.status, got.body)
	}
	return got
}

func (s *site) ownerBearer() string {
	token, err := home.ReadToken(s.Data.OwnerToken())
	s.must(err)
	return "Bearer " + token
}

const touchCall = `{"action":"arinova.local.shell.run","arguments":{"command":"touch","args":["ran"]}}`

func TestEndpointGuard(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell")
	for _, route := range [][2]string{
		{"GET", api.HealthPath}, {"GET", api.ManifestPath}, {"POST", api.CallPath}, {"OPTIONS", api.CallPath}, {"POST", "/api/v1/actions/x/cancel"},
		{"POST", api.MCPPath}, {"POST", api.OwnerPath + "pause"}, {"GET", api.EventsPath}, {"GET", "/nowhere"},
	} {
		for _, origin := range []string{"https://page.test", "null", s.engine.URL, ""} {
			if got := s.gets(403, route[0], route[1], touchCall, "Origin", origin); got.header.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("a page may read %s", route[1])
			}
		}
		// Only the header differs: every request goes to this test's engine.
		for _, host := range []string{"rebound.test", "rebound.test:17465", "127.0.0.1.rebound.test", "localhost.rebound.test", "0.0.0.0"} {
			s.gets(403, route[0], route[1], touchCall, "Host", host)
		}
		if route[1] != api.HealthPath {
			for _, wrong := range []string{"", "Bearer", "Bearer wrong", s.agent.Token, "Basic " + s.agent.Token, "Bearer " + s.agent.Token + "x"} {
				s.gets(401, route[0], route[1], touchCall, "Authorization", wrong)
			}
		}
	}
	s.gets(401, "POST", api.OwnerPath+"agents.set", `{"name":"helper","capabilities":["app"]}`)
	s.gets(401, "GET", api.EventsPath, "")
	s.gets(401, "POST", api.CallPath, touchCall, "Authorization", s.ownerBearer())
	for _, body := range []string{"", "action=x", "{", "[]", touchCall + touchCall, `{"action":1}`, strings.Replace(touchCall, "{", `{"dryRun":"true",`, 1)} {
		s.gets(400, "POST", api.CallPath, body, "Content-Type", "application/json")
	}
	s.gets(404, "GET", api.CallPath, "")
	if s.exists("ran") || s.newestCall().Agent != "" {
		t.Fatal("a request got past the guard")
	}

	health := s.gets(200, "GET", api.HealthPath, "", "Authorization", "")
	if want := fmt.Sprintf(`{"name":"Deskhand","version":%q}`+"\n", deskhand.App().Version); health.body != want {
		t.Errorf("the health is %s", health.body)
	}
	for _, header := range [][]string{
		{"Host", "LocalHost:1"}, {"Host", "[::1]:1"}, {"Authorization", "bearer " + s.agent.Token}, {"Content-Type", "text/plain"},
	} {
		s.says(s.gets(200, "POST", api.CallPath, "\ufeff"+touchCall+"\r\n", header...).body, `"status":"success"`)
	}

	open, err := sockets.ConnectionsPid("inet", int32(s.engine.Cmd.Process.Pid))
	s.must(err)
	if len(open) == 0 || slices.ContainsFunc(open, func(c sockets.ConnectionStat) bool { return c.Laddr.IP != "127.0.0.1" }) {
		t.Errorf("the engine's sockets are %v", open)
	}
}

func TestEndpointManifest(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	first := s.gets(200, "GET", api.ManifestPath, "")
	var manifest struct {
		ManifestVersion string
		Actions         []struct {
			Name, Version, Description        string
			InputSchema, OutputSchema         *jsonschema.Schema
			MaxExecutionMs, MaxArgumentsBytes int
		}
	}
	s.must(json.Unmarshal([]byte(first.body), &manifest, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)))
	var names []string
	for _, a := range manifest.Actions {
		names = append(names, strings.TrimPrefix(a.Name, action.Prefix))
		if !strings.HasPrefix(a.Name, action.Prefix) || a.Version == "" || a.Description == "" || a.MaxExecutionMs <= 0 || a.MaxArgumentsBytes <= 0 {
			t.Errorf("an action is listed as %+v", a)
		}
		for _, schema := range []*jsonschema.Schema{a.InputSchema, a.OutputSchema} {
			s.checkPlainSchema(a.Name, schema)
		}
		if a.Name == action.FullName("fs.read") && a.OutputSchema.Properties["untrusted"] == nil {
			t.Error("the schema of a file's text does not say that it is marked untrusted")
		}
	}
	want := strings.Fields(`agent.info app.activate app.close app.list app.open fs.edit fs.list fs.read fs.write
		shell.jobs shell.read shell.run shell.start shell.stop shell.which shell.write system.notify system.open_url`)
	if slices.Sort(names); !slices.Equal(names, want) || manifest.ManifestVersion == "" || strings.Contains(first.body, `"pattern":`) {
		t.Errorf("the manifest lists %v in %s", names, first.body)
	}

	tag := first.header.Get("ETag")
	s.MustRun("agent", "set", "helper", "--allow", "shell")
	s.gets(304, "GET", api.ManifestPath, "", "If-None-Match", tag)
	s.MustRun("config", "set", "run-deadline", "77s")
	s.says(s.gets(200, "GET", api.ManifestPath, "", "If-None-Match", tag).body, `"maxExecutionMs":77000`)
}

// checkPlainSchema allows only keywords that mean the same from draft-07 on, and the forms that every client takes.
func (s *site) checkPlainSchema(name string, schema *jsonschema.Schema) {
	s.t.Helper()
	if schema == nil {
		return
	}
	text, err := json.Marshal(schema)
	s.must(err)
	if string(text) == "false" {
		return
	}
	var keywords map[string]any
	s.must(json.Unmarshal(text, &keywords))
	for _, plain := range strings.Fields("type description properties required additionalProperties items enum minimum maximum") {
		delete(keywords, plain)
	}
	if len(keywords) > 0 || schema.Type == "" || (schema.Type == "array") != (schema.Items != nil) {
		s.t.Errorf("%s has the schema %s", name, text)
	}
	s.checkPlainSchema(name, schema.Items)
	s.checkPlainSchema(name, schema.AdditionalProperties)
	for key, property := range schema.Properties {
		s.checkPlainSchema(name+" "+key, property)
	}
}

func TestEndpointCallAndDryRun(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell,files")
	call := func(body string) (answer map[string]any) {
		s.must(json.Unmarshal([]byte(s.gets(200, "POST", api.CallPath, body).body), &answer))
		return answer
	}
	for _, spelling := range []string{"dryRun", "dry_run"} {
		answer := call(strings.Replace(touchCall, "{", `{"`+spelling+`":true,`, 1))
		if answer["dryRun"] != true || answer["status"] != "success" || !s.newestCall().DryRun || s.exists("ran") {
			t.Errorf("%s gave %v", spelling, answer)
		}
	}
	call(`{"action":"fs.write","arguments":{"path":"new/file","content":""},"dryRun":true}`)
	if s.exists("new") {
		t.Error("a dry run made a folder")
	}
	s.says(fmt.Sprint(call(`{"action":"shell.run","arguments":{"command":"nosuchprogram"},"dryRun":true}`)), "NOT_FOUND")
	s.says(fmt.Sprint(call(`{"action":"app.list","dryRun":true}`)), "PERMISSION_DENIED")

	answer := call(`{"type":"action_call","id":"mine","dryRun":null,"metadata":{"a":1},"reason":"to try it",
		"action":"arinova.local.fs.write","arguments":{"path":"ran","content":"text","mode":null}}`)
	want := map[string]any{"id": "mine", "action": "arinova.local.fs.write", "status": "success", "result": map[string]any{"bytes": 4.0}}
	if diff := cmp.Diff(want, answer); diff != "" || s.content("ran") != "text" {
		t.Errorf("the answer differs: %s", diff)
	}
	if line := s.newestCall(); line.CallID != "mine" || line.Agent != "helper" || line.Reason != "to try it" || line.Status != api.Success || line.StartedAt.IsZero() {
		t.Errorf("the history has %+v", line)
	}
}

func TestEndpointCancel(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell")
	other := s.AddAgent("other", "--allow", "shell", "--folder", s.Work)
	const id, path = "a/b c", "/api/v1/actions/a%2Fb%20c/cancel"
	answer, pid := s.sleeper(t.Context(), s.agent, id)
	s.gets(404, "POST", path, "", "Authorization", "Bearer "+other.Token)
	_, othersPID := s.sleeper(t.Context(), other, id)
	s.ends(s.agent.Go(t.Context(), api.Request{ID: id, Action: "agent.info"}), action.Conflict)

	s.gets(200, "POST", path, "")
	if s.runs(pid) || !s.runs(othersPID) || s.ends(answer, action.Cancelled).Status != api.Cancelled {
		t.Errorf("the cancelled command runs: %t; the other agent's: %t", s.runs(pid), s.runs(othersPID))
	}
	s.gets(404, "POST", path, "")

	ctx, hangUp := context.WithCancel(t.Context())
	s.sleeper(ctx, s.agent, "dropped")
	hangUp()
	rig.WaitFor(t, "the dropped call to be recorded as cancelled", func() bool { return s.newestCall().Status == api.Cancelled })
}

func TestEndpointRefusalsAreInTheHistory(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell")
	for _, c := range []struct {
		action, arguments string
		code              action.Code
		hint              string
	}{
		{"shell.exec", `{"command":"touch"}`, action.UnknownAction, "shell.run"},
		{"shell.run", `{"command":"touch","args":["ran"],"shell":true}`, action.InvalidArguments, "takes: command, cwd"},
		{"shell.run", `{"command":"touch","args":"[\"ran\"]"}`, action.InvalidArguments, `["a","b"]`},
		{"shell.run", `{"command":"true","command":"touch","args":["ran"]}`, action.InvalidArguments, "each name once"},
		{"shell.run", "{\"command\":\"touch\",\"args\":[\"ran\",\"\xff\"]}", action.InvalidArguments, "valid text"},
		{"shell.run", `"touch ran"`, action.InvalidArguments, "JSON object"},
		{"shell.run", `{"command":"touch ran"}`, action.InvalidArguments, "args"},
		{"shell.run", `{"command":"touch","args":["work/ran"],"cwd":".."}`, action.PermissionDenied, s.Work},
		{"shell.which", `{"command":"` + strings.Repeat("x", 64<<10) + `"}`, action.InvalidArguments, "accepts 65536"},
		{"fs.write", `{"path":"ran","content":""}`, action.PermissionDenied, "files capability"},
		{"system.notify", `{"title":"x"}`, action.PermissionDenied, "app capability"},
	} {
		refusal := s.agent.Fail(c.action, c.arguments, c.code)
		s.says(refusal.Message, c.hint)
		if line := s.newestCall(); line.Action != action.FullName(c.action) || line.Code != c.code || line.Message != refusal.Message || line.Outcome() != api.Refused {
			t.Errorf("%.100s is recorded as %+v", c.arguments, line)
		}
	}
	if s.exists("ran") {
		t.Error("a refused call ran")
	}
}

func TestEndpointKeepsSecretsOutOfTheDataFolder(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Setenv("MY_TOKEN", "hidden-passed")
	s := siteOn(t, r, "--allow", "shell,files", "--pass-env", "MY_TOKEN")
	s.agent.Must("shell.run", `{"command":"true","args":["https://me:hidden-pw@git.test/x"],"stdin":"hidden-input","env":{"A":"hidden-env"}}`)
	want := `{"command":"true","args":["https://me:***@git.test/x"],"stdin":{"bytes":12},"env":{"A":{"bytes":10}}}`
	if got := string(s.newestCall().Arguments); got != want {
		t.Errorf("the history has %s", got)
	}
	req := rig.Request("shell.run", `{"command":"printenv","args":["MY_TOKEN"]}`)
	req.Reason = "to use hidden-passed"
	s.says(string(s.ends(s.agent.Go(t.Context(), req), "").Result), "hidden-passed")
	s.says(s.newestCall().Output, "***")
	s.agent.Must("fs.write", `{"path":"f","content":"hidden-content"}`)
	s.agent.Must("fs.edit", `{"path":"f","old":"hidden-content","new":"hidden-edit"}`)
	s.agent.Must("fs.read", `{"path":"f"}`)
	s.agent.Fail("fs.edit", `{"path":"f","old":"hidden-absent","new":""}`, action.NotFound)
	s.agent.Fail("fs.write", `{"path":"f","contents":"hidden-misnamed"}`, action.InvalidArguments)
	s.agent.Fail("fs.write", `{"path":"f","content":["hidden-misshapen"]}`, action.InvalidArguments)
	s.agent.Fail("fs.create", `{"path":"f","content":"hidden-unknown"}`, action.UnknownAction)
	s.agent.Fail("shell.run", `{"command":"git clone https://me:hidden-quoted@git.test"}`, action.InvalidArguments)
	s.MustRun("quit")

	files, err := filepath.Glob(s.Data.File("*.*"))
	s.must(err)
	if !slices.Contains(files, s.Data.History()) {
		t.Fatalf("the data folder has %v", files)
	}
	for _, file := range files {
		content, _ := os.ReadFile(file)
		for _, secret := range []string{"hidden-", s.agent.Token} {
			if _, after, found := strings.Cut(string(content), secret); found {
				t.Errorf("%s holds %s%.10q", file, secret, after)
			}
		}
	}
}

func TestEndpointOwnerAPIAndItsStream(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "shell")
	owner := []string{"Authorization", s.ownerBearer()}
	s.says(s.gets(200, "POST", api.OwnerPath+"agents.list", "", owner...).body, `"id":"helper"`)
	s.gets(400, "POST", api.OwnerPath+"agents.set", `{"name":"helper","capability":[]}`, owner...)
	s.gets(422, "POST", api.OwnerPath+"agents.remove", `{"id":"nobody"}`, owner...)
	s.gets(404, "POST", api.OwnerPath+"nothing", "", owner...)

	states, client := make(chan api.Status, 1000), s.Owner()
	go func() {
		defer close(states)
		_ = client.Watch(t.Context(), func(status api.Status) { states <- status })
	}()
	await := func(what string, holds func(api.Status) bool) {
		t.Helper()
		rig.WaitFor(t, what, func() bool { return len(states) > 0 && holds(<-states) })
	}
	first := <-states
	if first.Agents != 1 || first.URL != s.engine.URL || first.PID != s.engine.Cmd.Process.Pid {
		t.Errorf("the stream starts with %+v", first)
	}
	s.sleeper(t.Context(), s.agent, "watched")
	await("a call under way", func(now api.Status) bool { return now.Calls == 1 && now.Revisions.Calls > first.Revisions.Calls })
	s.MustRun("stop", "--all")
	await("no call", func(now api.Status) bool { return now.Calls == 0 })
	s.MustRun("pause")
	await("the pause", func(now api.Status) bool { return now.Paused && now.Revisions.Settings > first.Revisions.Settings })
	s.MustRun("quit")
	for range states { // It ends with the engine.
	}
}

func TestEndpointMovesOffATakenPort(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	port := strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)
	s := newSite(t)
	s.says(s.Run("config", "set", "port", port).Stderr, "next starts")
	s.MustRun("quit")

	s.engine = s.Start(s.Command(s.Console(), "serve"))
	s.agent.Must("agent.info", nil)
	notice := "Port " + port + " is taken, so Deskhand answers at " + s.engine.URL
	s.says(s.MustRun("status"), notice)
	rig.WaitFor(t, "serve to tell of the port", func() bool { return strings.Contains(s.engine.Log(), notice) })
}

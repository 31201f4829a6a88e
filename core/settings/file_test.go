package settings

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"deskhand/core/policy"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func content(path string) string {
	data, _ := os.ReadFile(path) // A missing file is unlike any that a test expects.
	return string(data)
}

func open(t testing.TB, path string) *File {
	t.Helper()
	file, err := Open(path)
	must(t, err)
	return file
}

const sample = `{
  "version": 1,
  "retention": "30d",
  "language": "zh-TW",
  "agents": [{"name": "助手", "capabilities": ["shell"], "commandList": ["git log ..."]}]
}
`

func TestMissingFileIsCreatedWithTheDefaults(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	for range 2 {
		if diff := cmp.Diff(Default(), open(t, path).Current()); diff != "" || content(path) == "" {
			t.Error("the file is missing, or differs:", diff)
		}
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	want := open(t, put(t, sample)).Current()
	if agent, _ := want.Agent("助手"); agent.Commands != policy.ListedOnly || !agent.Can(policy.Shell) || want.Retention != Duration(30*day) || want.Limits().Run != 10*time.Minute {
		t.Fatalf("got %+v", want)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	must(t, err)
	for name, text := range map[string]string{
		"BOM": "\ufeff" + sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "UTF-16": utf16,
		"letter case": strings.NewReplacer("version", "Version", "30d", "30 D", "zh-TW", "zh_tw", "shell", "Shell", "commandList", "command_list").Replace(sample),
	} {
		path := put(t, text)
		if diff := cmp.Diff(want, open(t, path).Current()); diff != "" || content(path) != text {
			t.Errorf("%s: the file was changed, or reads otherwise: %s", name, diff)
		}
	}
}

func TestMistakeIsNamedAndTheFileUntouched(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{sample, "", "line 1"},
		{`"30d",`, `"30d"`, "line 4"},
		{`"30d",`, `"30d", // a month`, "line 3"},
		{`"30d"`, `30`, `line 3: "/retention"`},
		{`"zh-TW"`, `1`, "must be text"},
		{`["shell"]`, `"shell"`, "must be a list"},
		{`1,`, `1.0,`, "must be a whole number"},
		{`1,`, `1, "paused": "yes",`, "must be true or false"},
		{`[{`, `["helper", {`, "must be an object"},
		{`"30d"`, `"a month"`, "such as 30s"},
		{`"30d"`, `null`, "retention"},
		{`"30d"`, `"30d", "Retention": "1d"`, "duplicate"},
		{`"commandList"`, `"commandsList"`, `line 5: "/agents/0/commandsList"`},
		{`"shell"`, `"shel"`, "Choose from"},
		{`"助手"`, `"../x"`, `agent number 1: "../x" cannot name`},
		{`"助手"`, "\"\xa7U\xa4\xe2\"", "UTF-8"},
		{`[{`, `[{"name": "助手"}, {`, "two agents"},
		{`"language"`, `"port": 70000, "language"`, "not a port"},
		{`"version": 1,`, ``, `lacks "version"`},
		{`"version": 1,`, `"version": 99, "novelty": true,`, "newer Deskhand"},
	} {
		text := strings.Replace(sample, c.old, c.new, 1)
		path := put(t, text)
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) || content(path) != text {
			t.Errorf("%s: want %q and the file as it was, got %v", c.new, c.want, err)
		}
	}
}

func TestEditWhileRunningIsKeptAside(t *testing.T) {
	path := put(t, sample)
	file := open(t, path)
	must(t, os.WriteFile(path, []byte("my edit"), 0o600))
	if note, err := file.Save(file.Current()); !strings.Contains(note, path+".edited") || content(path+".edited") != "my edit" {
		t.Errorf("got %q, %v", note, err)
	}
	if note, err := file.Save(file.Current()); note != "" || err != nil || len(open(t, path).Current().Agents) != 1 {
		t.Errorf("got %q, %v", note, err)
	}
}

func TestUnsavedChangeIsSavedAtCloseIfItCanBe(t *testing.T) {
	path := put(t, sample)
	file := open(t, path)
	must(t, os.Chmod(path, 0o400))
	file.Apply(file.Current().Without("助手"))
	if _, err := file.Save(file.Current()); err == nil || file.Close() == nil || content(path) != sample {
		t.Fatalf("a read-only file was written: %v", err)
	}
	must(t, os.Chmod(path, 0o600))
	if must(t, file.Close()); len(open(t, path).Current().Agents) != 0 {
		t.Error("the agent is back")
	}
}

func TestTokens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens", "owner")
	token, err := LoadToken(path)
	must(t, err)
	for _, path := range []string{path, put(t, "\ufeff"+token+" \r\n")} {
		if again, err := LoadToken(path); again != token || token == NewToken() {
			t.Errorf("got %q, then %q, %v", token, again, err)
		}
	}
	if _, err := LoadToken(put(t, "\n")); err == nil || !strings.Contains(err.Error(), "Delete it") {
		t.Errorf("an empty token: %v", err)
	}
}

// What was read once must read the same after it is saved, or a restart would change a grant.
func FuzzSettings(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(`{"version":1,"paused":true,"port":0,"agents":[{"name":"a","folders":["/a/../b"],"commands":"ask","commandList":["a '...' \"b c\""],"passEnv":["A"]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := parse(data)
		if err != nil {
			return
		}
		saved, err := json.Marshal(first)
		must(t, err)
		second, err := parse(saved)
		if diff := cmp.Diff(first, second); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	})
}

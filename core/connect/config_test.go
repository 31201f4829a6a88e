package connect

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"deskhand/core/home"
)

func client(t rapid.TB, id string) Client {
	c, err := Find(id)
	if err != nil {
		t.Fatal(err)
	}
	c.File = "the file"
	return c
}

func sample() entry { return entry{Command: "/bin/deskhand", Args: []string{"mcp", "--agent", "a"}} }

func moved() entry {
	e := sample()
	e.Env = map[string]string{home.Variable: `C:\my data`}
	return e
}

// edited returns text with the entry put in, or with none taken out.
func edited(c Client, text string, e ...entry) (string, error) {
	file, err := c.parse(text)
	if err != nil {
		return "", err
	}
	if len(e) == 0 {
		err = file.remove()
	} else {
		err = file.put(e[0])
	}
	return file.text, err
}

const (
	jsonEntry = `"deskhand": {
      "command": "/bin/deskhand",
      "args": [
        "mcp",
        "--agent",
        "a"
      ]
    }`
	tomlBody  = "command = '/bin/deskhand'\nargs = ['mcp', '--agent', 'a']\n"
	tomlEntry = "[mcp_servers.deskhand]\n" + tomlBody
)

func TestEntryIsAddedAndRemovedWithNothingElseTouched(t *testing.T) {
	// Each text is the file after connecting. What stands between « and » is not there before, nor after disconnecting.
	for name, c := range map[string]struct{ client, text string }{
		"other servers":   {"claude-code", "{\n  \"z\": 12345678901234567890123, \"a\": 1e999, \"e\": \"\\u00e9\\ud800\",\n  \"mcpServers\": {\n    \"b\": {\"url\": \"x\"}«,\n    " + jsonEntry + "»\n  }\n}"},
		"no servers":      {"claude-desktop", "{\n  \"mcpServers\": {«\n    " + jsonEntry + "\n  »}\n}\n"},
		"comments":        {"vscode", "// top\n{\n  \"servers\": {\n    \"b\": {}«,» // about b\n    /* \"c\": {} */«\n    " + jsonEntry + "»\n  } // end\n}\n"},
		"trailing commas": {"vscode", "{\n  \"servers\": {\n    \"b\": {},«\n    " + jsonEntry + ",»\n  },\n}\n"},
		"a name twice":    {"gemini", "{\n  \"mcpServers\": {},\n  \"mcpServers\": {«\n    " + jsonEntry + "\n  »}\n}\n"},
		"toml":            {"codex", "# top\nmodel = \"x\" # why\nbig = 9223372036854775807\n\n[mcp_servers.b]\ncommand = 'b'\n# end\n«\n" + tomlEntry + "»"},
		"empty toml":      {"codex", "«" + tomlEntry + "»"},
		"header in text":  {"codex", "note = '''\n[mcp_servers.deskhand]\n'''\n«\n" + tomlEntry + "»"},
		"dotted keys":     {"codex", "mcp_servers.b.command = 'b'\n«\n" + tomlEntry + "»"},
		"inline table":    {"codex", "mcp_servers = {« deskhand = {command = '/bin/deskhand', args = ['mcp', '--agent', 'a']},» b = { command = \"b\" } }\n"},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			if name == "empty toml" && eol != "\n" {
				continue
			}
			var before, after string
			for i, part := range strings.Split(strings.NewReplacer("»", "«", "\n", eol).Replace(c.text), "«") {
				if after += part; i%2 == 0 {
					before += part
				}
			}
			for _, step := range []struct {
				from, want string
				e          []entry
			}{{before, after, []entry{sample()}}, {after, after, []entry{sample()}}, {after, before, nil}, {before, before, nil}} {
				if got, err := edited(client(t, c.client), step.from, step.e...); err != nil || got != step.want {
					t.Errorf("%s, %q: %v\n%s", name, eol, err, cmp.Diff(step.want, got))
				}
			}
		}
	}
}

func TestWhatTheOwnerAddedToTheEntryStays(t *testing.T) {
	for _, c := range []struct {
		client       string
		e            entry
		before, want string
	}{
		{
			"vscode", moved(),
			`{"servers":{"deskhand":{"command":"old", /* mine */ "args":["mcp","--agent","a"],"timeout":9,"env":{"A":"b","DESKHAND_HOME":"x"}}}}`,
			`{"servers":{"deskhand":{"command":"/bin/deskhand", /* mine */ "args":["mcp","--agent","a"],"timeout":9,"env":{"A":"b","DESKHAND_HOME":"C:\\my data"}}}}`,
		},
		{
			"cursor", sample(),
			`{"mcpServers":{"deskhand":{"command":"/bin/deskhand","args":["mcp","--agent","a"],"env":{"A":"b","DESKHAND_HOME":"x"}}}}`,
			`{"mcpServers":{"deskhand":{"command":"/bin/deskhand","args":["mcp","--agent","a"],"env":{"A":"b"}}}}`,
		},
		{
			"codex", moved(),
			"[ mcp_servers . \"deskhand\" ] # mine\ncommand = \"old\" # why\nargs = [\n  'x', # first\n]\ntool_timeout_sec = 600\n[mcp_servers.deskhand.env]\nA = 'b'\n[z]\n",
			"[ mcp_servers . \"deskhand\" ] # mine\ncommand = '/bin/deskhand' # why\nargs = ['mcp', '--agent', 'a']\ntool_timeout_sec = 600\n[mcp_servers.deskhand.env]\nDESKHAND_HOME = 'C:\\my data'\nA = 'b'\n[z]\n",
		},
		{"codex", sample(), tomlEntry + "env = { A = 'b', DESKHAND_HOME = 'x' }\n", tomlEntry + "env = { A = 'b' }\n"},
		{"codex", sample(), "[mcp_servers.deskhand]\nurl = 'x'\n[mcp_servers.deskhand.http_headers]\nAuthorization = 'secret'\n", tomlEntry},
	} {
		if got, err := edited(client(t, c.client), c.before, c.e); err != nil || got != c.want {
			t.Errorf("%v\n%s", err, cmp.Diff(c.want, got))
		}
	}
}

func TestFileThatItsClientCannotReadIsRefusedByLine(t *testing.T) {
	for _, c := range []struct{ client, text, want string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"cursor", "{\n\"mcpServers\":\n", "line 3"},
		{"cursor", "\n[]", "line 2"},
		{"cursor", "{\n\"mcpServers\": []}", "line 2"},
		{"cursor", "{}\n{}", "line 2"},
		{"vscode", "// mine\r{\"servers\": {}}\r", "line 1: it ends in a bare CR"},
		{"claude-desktop", "{\n\n// why\n}", "line 3: this client allows no comments"},
		{"gemini", "{ // fine\n\"a\": [1,]}", "line 2: this client allows no comma"},
		{"codex", "a = 1\r\nb = \r\n", "line 2"},
		{"codex", "[a]\nx = 1\n[a]\n", "line 3"},
		{"codex", "a = 1\na = 2\n", "line 2"},
		{"codex", "\n[[mcp_servers]]\n", "line 2"},
	} {
		if _, err := edited(client(t, c.client), c.text, sample()); err == nil || !strings.Contains(err.Error(), "the file cannot be read: "+c.want) {
			t.Errorf("%q: got %v", c.text, err)
		}
	}
}

// checkEdits holds that putting and removing an entry changes no other value, and returns the texts after each.
func checkEdits(t rapid.TB, c Client, text string, e entry) (connected, disconnected string, err error) {
	others := func(text string) map[string]any {
		file, err := c.parse(text)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, text)
		}
		servers, _ := file.values[c.key].(map[string]any)
		if delete(servers, serverName); len(servers) == 0 {
			delete(file.values, c.key)
		}
		return file.values
	}
	if connected, err = edited(c, text, e); err != nil {
		return "", "", err
	}
	if again, err := edited(c, connected, e); err != nil || again != connected {
		t.Fatalf("the second time: %v\n%s", err, cmp.Diff(connected, again))
	}
	if disconnected, err = edited(c, connected); err != nil {
		return "", "", err
	}
	for _, after := range []string{connected, disconnected} {
		if want, got := others(text), others(after); len(want)+len(got) > 0 && !reflect.DeepEqual(want, got) && !strings.Contains(text, "nan") {
			t.Fatalf("other values changed:\n%s", cmp.Diff(text, after))
		}
	}
	return connected, disconnected, nil
}

func checkGenerated(t *rapid.T, id, text string) {
	e := rapid.SampledFrom([]entry{sample(), moved()}).Draw(t, "entry")
	e.Command = rapid.String().Draw(t, "program")
	text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
	connected, disconnected, err := checkEdits(t, client(t, id), text, e)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	if want := strings.Count(text, "note"); strings.Count(connected, "note") != want || strings.Count(disconnected, "note") != want {
		t.Fatalf("a comment was lost:\n%s\n---\n%s\n---\n%s", text, connected, disconnected)
	}
}

func TestAnyLayoutOfJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		gap := func() string {
			return rapid.SampledFrom([]string{"", " ", "\n", "\n\t", " // note\n", "/* note */", "\n  /* note\n */ "}).Draw(t, "gap")
		}
		object := func(members ...string) string {
			members = rapid.Permutation(members).Draw(t, "order")[:rapid.IntRange(0, len(members)).Draw(t, "count")]
			for i := range members {
				members[i] = gap() + members[i] + gap()
			}
			if len(members) > 0 && rapid.Bool().Draw(t, "trailing comma") {
				members = append(members, "")
			}
			return "{" + strings.Join(members, ",") + gap() + "}"
		}
		ours := rapid.SampledFrom([]string{`{"command":"x"}`, `{"command":"x","env":{"DESKHAND_HOME":"y"}}`, `{"url":"x"}`, `null`}).Draw(t, "ours")
		checkGenerated(t, "vscode", gap()+object(`"inputs":[1e999]`, `"servers":`+object(`"a":{}`, `"b":{"deskhand":1}`, `"deskhand":`+ours))+gap())
	})
}

func TestAnyLayoutOfTOML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		servers := rapid.SampledFrom([]string{
			"", "[mcp_servers]\n", "[mcp_servers]\ndeskhand.command = 'x'\nb = {}\n", "[mcp_servers]\ndeskhand = {command = 'x', env = {}}\n",
			"mcp_servers = {}\n", "mcp_servers = {a = {}, deskhand = {command = 'x'}}\n", "mcp_servers = {deskhand.command = 'x', deskhand.args = []}\n",
			"mcp_servers = {\n  # note\n  a = {},\n}\n", "mcp_servers.deskhand.command = 'x'\n", "[mcp_servers.deskhand.env]\nA = 'b'\n",
			"[mcp_servers.deskhand]\n# note\ncommand = \"\"\"\nx\"\"\"\nenv.DESKHAND_HOME = 'y'\n[mcp_servers.b]\n[mcp_servers.deskhand.tools.x]\nok = true\n",
			"  ['mcp_servers'.deskhand]\n  url = 'x'\n[mcp_servers.deskhand2]\n",
		}).Draw(t, "servers")
		top := rapid.SampledFrom([]string{"", "# note\n\n", "model = 'x' # note\n"}).Draw(t, "top")
		end := rapid.SampledFrom([]string{"", "# note", "\n# note\n[[z]]\nat = 2027-01-01", "[z.mcp_servers.deskhand]\n"}).Draw(t, "end")
		checkGenerated(t, "codex", top+servers+end)
	})
}

func FuzzEdit(f *testing.F) {
	f.Add("{\"servers\": {\"a\": 1 /* x */, \"deskhand\": {\"command\": \"\"}, // y\n}}", "/bin/deskhand")
	f.Add("// only a comment", `C:\it's "here"`)
	f.Add(tomlEntry+"env = {A = 'b'}\n[z]", "工具\n")
	f.Add("mcp_servers = {a.b = 1}", "'")
	f.Fuzz(func(t *testing.T, text, program string) {
		e := moved()
		if e.Command = program; utf8.ValidString(program) {
			for _, id := range []string{"claude-code", "vscode", "codex"} {
				_, _, _ = checkEdits(t, client(t, id), text, e) // A refusal leaves the file alone.
			}
		}
	})
}

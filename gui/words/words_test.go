package words

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"deskhand/assets"
	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/policy"
)

// spoken finds every text that the tray and the window translate.
func spoken(t *testing.T) []string {
	texts := []string{policy.Entry{Command: "sh"}.Caution()}
	for _, capability := range policy.Capabilities() {
		texts = append(texts, capability.Caution())
	}
	files, _ := filepath.Glob("../*/*.go")
	positions := token.NewFileSet()
	for _, path := range slices.DeleteFunc(files, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			for _, format := range formats(node) {
				if literal, ok := format.(*ast.BasicLit); ok {
					text, _ := strconv.Unquote(literal.Value)
					texts = append(texts, text)
				} else {
					t.Errorf("%s: a text to translate is not a literal", positions.Position(format.Pos()))
				}
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// engineSource holds the sentences that reach the window through Known, such as the doctor's.
func engineSource(t *testing.T) string {
	var source strings.Builder
	for _, pattern := range []string{"../../core/*/*.go", "../../platform/*/*.go", "../../platform/*/*/*.go"} {
		files, _ := filepath.Glob(pattern)
		for _, path := range files {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			source.Write(content)
		}
	}
	return source.String()
}

func formats(node ast.Node) []ast.Expr {
	if call, ok := node.(*ast.CallExpr); ok {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "T" {
			return call.Args[:1]
		} else if ok && method.Sel.Name == "N" {
			return call.Args[1:]
		}
	}
	return nil
}

func TestNoTranslationIsMissingOrLeftOver(t *testing.T) {
	translations := For(Chinese).translations
	ours, engines := spoken(t), engineSource(t)
	for _, english := range ours {
		if translations[english] == "" {
			t.Errorf("zh-TW.json lacks %q", english)
		}
	}
	for english := range translations {
		if !slices.Contains(ours, english) && !strings.Contains(engines, strconv.Quote(english)) {
			t.Errorf("zh-TW.json has %q, which nothing says", english)
		}
	}
	verbs := regexp.MustCompile(`%[.\d]*.`)
	for english, chinese := range translations {
		if chinese == "" || chinese == english || !slices.Equal(verbs.FindAllString(english, -1), verbs.FindAllString(chinese, -1)) {
			t.Errorf("%q is no translation of %q", chinese, english)
		}
	}
}

func TestFynesOwnTextsAreTranslated(t *testing.T) {
	keys := func(file []byte) []string {
		var texts map[string]any
		if err := json.Unmarshal(file, &texts); err != nil {
			t.Fatal(err)
		}
		return slices.Sorted(maps.Keys(texts))
	}
	module, err := exec.Command("go", "list", "-f", "{{.Dir}}", "fyne.io/fyne/v2/lang").Output()
	if err != nil {
		t.Fatal(err)
	}
	base, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "translations", "base.en.json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range []string{English, Chinese} {
		if diff := cmp.Diff(keys(base), keys(assets.ToolkitTranslation(language))); diff != "" {
			t.Errorf("%s (-missing +unused):\n%s", language, diff)
		}
	}
}

func TestTheSystemsLanguageIsFollowed(t *testing.T) {
	for preferred, want := range map[string]string{
		"": English, "C": English, "de-DE": English, "zh-CN": English, "en-GB zh-TW": English,
		"zh-TW": Chinese, "zh_TW": Chinese, "zh-Hant-HK": Chinese, "zh-HK": Chinese, "ja zh-TW en": Chinese,
	} {
		if got := closest(strings.Fields(preferred)); got != want {
			t.Errorf("%q: got %s, want %s", preferred, got, want)
		}
	}
}

func TestASentenceSaysDoneOnlyOfWhatWasDone(t *testing.T) {
	run := func(change func(*api.Call)) api.Call {
		call := api.Call{Agent: "bot", Action: action.FullName("shell.run"), Status: api.Success, Arguments: jsontext.Value(`{"command":"git","args":["log","a b","%s"]}`)}
		change(&call)
		return call
	}
	for want, call := range map[string]api.Call{
		"bot ran git log 'a b' %s":                        run(func(*api.Call) {}),
		"bot tried to run git log 'a b' %s":               run(func(c *api.Call) { c.Status = api.Failure }),
		"bot asked to run git log 'a b' %s":               run(func(c *api.Call) { c.Status = api.Running }),
		"bot checked whether it may run git log 'a b' %s": run(func(c *api.Call) { c.DryRun = true }),
		"bot tried to use settings.pause":                 run(func(c *api.Call) { c.Action, c.Status = "settings.pause", api.Failure }),
		"You added the agent bot":                         {Action: "settings.agent.add", Arguments: jsontext.Value(`{"name":"bot"}`)},
	} {
		if got := For(English).Sentence(call); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestArgumentsAreSpeltOutInOrder(t *testing.T) {
	for arguments, want := range map[string][]Field{
		`{"args":["a b","c\nd"],"command":"cat","stdin":{"bytes":12},"timeoutMs":500}`: {
			{"Program", "cat"}, {"Arguments", "'a b'\n'c\\nd'"}, {"Input", "12 bytes, not stored"}, {"timeoutMs", "500"},
		},
		`[1]`:   {{"As sent", "[1]"}},
		`{"a":`: {{"a", ""}},
		``:      nil,
	} {
		if diff := cmp.Diff(want, For(English).Arguments(api.Call{Arguments: jsontext.Value(arguments)})); diff != "" {
			t.Errorf("%s:\n%s", arguments, diff)
		}
	}
}

func TestTimesAreAsBriefAsTheyCanBe(t *testing.T) {
	now := time.Date(2030, 3, 10, 0, 30, 0, 0, time.Local)
	en, zh := For(English), For(Chinese)
	for want, got := range map[string]string{
		"00:10":           en.Moment(now.Add(-20*time.Minute), now),
		"Yesterday 23:30": en.Moment(now.Add(-time.Hour), now),
		"2月10日 00:30":     zh.Moment(now.AddDate(0, -1, 0), now),
		"Mar 10, 2029":    en.Moment(now.AddDate(-1, 0, 0), now),
		"2 min 5 s":       en.Took(125_400),
		"1 day":           en.Period("1d"),
		"10 分鐘":           zh.Period("10m"),
		"1h30m":           en.Period("1h30m"),
		"":                en.Period(""),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

package browse

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var accepted = map[string]string{
	"https://example.com/?a=1&b=2#c":      "https://example.com/?a=1&b=2#c",
	"HTTP://例え.jp/a b":                    "http://xn--r8jz45g.jp/a%20b",
	" https://example.com\n":              "https://example.com",
	"http://[::1]:8080/a%2Fb?q=%41#/x#y":  "http://[::1]:8080/a%2Fb?q=%41#/x#y",
	"http://user:p%40ss@my_host:3000":     "http://user:p%40ss@my_host:3000",
	`https://example.com/100%?q="é" \ -x`: "https://example.com/100%25?q=%22%C3%A9%22%20%5C%20-x",
	"https://example.com/$(id);'a'*":      "https://example.com/$(id);'a'*",
	"https://bücher.example:8443?x":       "https://xn--bcher-kva.example:8443?x",
}

var refused = []string{
	"", "file:///etc/passwd", "javascript:1", "javascript://example.com/%0Aalert(1)", "ms-settings:", "//host", "http:", "http://",
	"http:///x", "http:example.com", "-x", "example.com", "ftp://example.com", "view-source:https://example.com", "httpſ://example.com",
	"https://example.com/a\nb", "https://example.com/\x00", "https://example.com/\u2028x", "https://example.com/\xff",
	`https://example.com\@example.org`, "https://exa mple.com", `https://a"b`, "https://:80", "https://user@", "https://example.com:99999",
	"https://example.com:x", "https://[::1", "https://example.com／x", "https://example.com/" + strings.Repeat("é", maxLength/4),
}

func TestClean(t *testing.T) {
	for raw, want := range accepted {
		if got, err := Clean(raw); got != want || err != nil {
			t.Errorf("Clean(%q) = %q, %v; want %q", raw, got, err, want)
		}
	}
	for _, raw := range refused {
		if got, err := Clean(raw); err == nil || !strings.Contains(err.Error(), "https://example.com/page") {
			t.Errorf("Clean(%.60q) = %.60q, %v; want a refusal with an example", raw, got, err)
		}
	}
}

var harmless = regexp.MustCompile(`^https?://[!#-;=?-\[\]_a-z~]+$`)

func checkClean(t rapid.TB, raw string) {
	link, err := Clean(raw)
	if err != nil {
		return
	}
	if !harmless.MatchString(link) {
		t.Fatalf("%q became %q", raw, link)
	}
	if parsed, err := url.Parse(link); err != nil || parsed.Hostname() == "" {
		t.Fatalf("%q became %q, which has no host: %v", raw, link, err)
	}
	if again, err := Clean(link); again != link {
		t.Fatalf("%q became %q, and then %q, %v", raw, link, again, err)
	}
}

func TestWhatIsAcceptedIsOneHarmlessWebLink(t *testing.T) {
	piece := rapid.OneOf(rapid.StringN(0, 3, -1), rapid.SampledFrom(strings.Split(`a.b,/,?,#,@,:,80,%,%4,%41,\,[,], ,",例`, ",")))
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom([]string{"http://", "HTTPS://", "https://a/", "file://", ""}).Draw(t, "start")
		checkClean(t, start+strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "rest"), ""))
	})
}

func FuzzClean(f *testing.F) {
	for raw := range accepted {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) { checkClean(t, raw) })
}

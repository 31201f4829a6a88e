package browse

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// maxLength keeps a link within the longest command line of Windows.
const maxLength = 32000

const hint = "Pass a whole web address, such as https://example.com/page"

// Clean accepts an http or https link, and returns it in printable ASCII with no space, quote or backslash,
// so that no opener can split it or take it for anything else. The error says what to pass instead.
func Clean(raw string) (string, error) {
	link, err := clean(strings.TrimSpace(raw))
	if err != nil {
		return "", fmt.Errorf("url %w. %s", err, hint)
	}
	return link, nil
}

func clean(raw string) (string, error) {
	tooLong := fmt.Errorf("is longer than %d bytes, once encoded", maxLength)
	if len(raw) > maxLength {
		return "", tooLong
	}
	if !utf8.ValidString(raw) || strings.ContainsFunc(raw, isControl) {
		return "", errors.New("holds a line break or another control character")
	}
	scheme, rest, found := strings.Cut(raw, "://")
	if scheme = strings.ToLower(scheme); !found || scheme != "http" && scheme != "https" {
		return "", errors.New("does not start with http:// or https://, and nothing else is opened")
	}
	end := strings.IndexAny(rest+"/", "/?#")
	authority, err := cleanAuthority(rest[:end])
	if err != nil {
		return "", err
	}
	link := scheme + "://" + authority + escape(rest[end:])
	if len(link) > maxLength {
		return "", tooLong
	}
	return link, nil
}

func isControl(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }

func cleanAuthority(authority string) (string, error) {
	bad := errors.New("has no valid host name and port")
	at := strings.LastIndex(authority, "@") + 1
	user, host := authority[:at], authority[at:]
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		name, _, _ := strings.Cut(host, ":")
		ascii, err := idna.Lookup.ToASCII(name)
		if err != nil {
			return "", bad
		}
		host = ascii + host[len(name):]
	}
	// A browser ends the host at a backslash, and so would go elsewhere than the link seems to say.
	if strings.Contains(user, `\`) || strings.Contains(host, "%") || escape(host) != host {
		return "", bad
	}
	authority = escape(user) + host
	parsed, err := url.Parse("http://" + authority)
	if err != nil || parsed.Hostname() == "" {
		return "", bad
	}
	if _, err := strconv.ParseUint("0"+parsed.Port(), 10, 16); err != nil {
		return "", bad
	}
	return authority, nil
}

// escape encodes what a link may not hold, and leaves the rest as it is: net/url would rewrite a path and pass over a query.
func escape(text string) string {
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 || c == '%' && !startsWithHex(text[i+1:]) {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func startsWithHex(text string) bool {
	return len(text) >= 2 && strings.Trim(text[:2], "0123456789abcdefABCDEF") == ""
}

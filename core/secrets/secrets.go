// Package secrets tells what looks like a secret, and hides secrets in text.
package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Masked stands where a secret was.
const Masked = "***"

var (
	secretName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`PASSWORD|PASSWD|PASSPHRASE|SECRET|CREDENTIAL|` +
			`(TOKENS?|(API|ACCESS|PRIVATE|AUTH|LICENSE)KEY)([^A-Z]|$)|` +
			`(^|[^A-Z])(KEYS?|PASS|PAT|JWT|DSN|COOKIES?|WEBHOOK|BEARER|AUTHORIZATION)([^A-Z]|$)|` +
			`[^A-Z](PWD|PW|AUTH)$|CONNECTION_?STRING|^(BW|OP)_SESSION|^SSHPASS$`)
	})
	secretValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`PRIVATE KEY-----|(?i:authorization: )`) })
	// The password runs to the last @ of the authority, as browsers read it.
	urlPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s/?#:"]*:)[^\s/?#"]+@`) })
	// Hosting services take a token as the user's name, with no password.
	urlToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://)[\w-]{20,}@`) })
)

// LooksSecret tells whether an environment variable seems to hold a secret, by its name, or by a private key,
// an HTTP credential or a URL's password in its value.
func LooksSecret(name, value string) bool {
	name = strings.ToUpper(name)
	namesSetting := strings.HasPrefix(name, "GIT_CONFIG_KEY_")
	return !namesSetting && secretName().MatchString(name) || secretValue().MatchString(value) || MaskURLs(value) != value
}

// MaskURLs hides the passwords of the URLs in s.
func MaskURLs(s string) string {
	if !strings.Contains(s, "://") || !strings.Contains(s, "@") {
		return s
	}
	const masked = "${1}" + Masked + "@"
	return urlToken().ReplaceAllString(urlPassword().ReplaceAllString(s, masked), masked)
}

// Masker returns what hides the given values, and the passwords of URLs.
// A value of under four bytes is left alone: it is no secret, and would be found in everything.
func Masker(values []string) func(string) string {
	if len(values) == 0 {
		return MaskURLs
	}
	// Where one value begins another, the longer must go first.
	values = slices.SortedFunc(slices.Values(values), func(a, b string) int { return len(b) - len(a) })
	return func(s string) string {
		for _, value := range values {
			if len(value) >= 4 {
				s = strings.ReplaceAll(s, value, Masked)
			}
		}
		return MaskURLs(s)
	}
}

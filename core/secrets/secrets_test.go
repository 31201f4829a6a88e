package secrets

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNames(t *testing.T) {
	for name := range strings.FieldsSeq(`FOO_API_KEY GITHUB_TOKEN github_token AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN PGPASSWORD MYSQL_PWD DB_PASS
		OPENAI_APIKEY npm_config__authToken npm_config__auth GH_PAT SENTRY_DSN SLACK_WEBHOOK_URL BW_SESSION SSHPASS TOKEN KEY API_KEY_2 ClientSecret`) {
		if !LooksSecret(name, "x") {
			t.Errorf("%s would reach a command", name)
		}
	}
	for name := range strings.FieldsSeq(`PATH HOME PWD OLDPWD SSH_AUTH_SOCK XAUTHORITY DBUS_SESSION_BUS_ADDRESS GNOME_KEYRING_CONTROL GIT_AUTHOR_NAME
		TOKENIZERS_PARALLELISM KEYTIMEOUT MONKEY COMPASS_HOME PATHEXT GOPATH GIT_ASKPASS GIT_CONFIG_KEY_0`) {
		if LooksSecret(name, "x") {
			t.Errorf("%s would be withheld", name)
		}
	}
}

func TestValues(t *testing.T) {
	for value, want := range map[string]bool{
		"postgres://app:hunter2@db.test/app":               true,
		"redis://:hunter2@db.test":                         true,
		"https://" + strings.Repeat("t", 24) + "@git.test": true,
		"-----BEGIN OPENSSH PRIVATE KEY-----\nabc":         true,
		"AUTHORIZATION: basic abc":                         true,
		"postgres://app@db.test:5432/app":                  false,
		"https://registry.test:8080/@scope/a":              false,
		"git@git.test:a/b.git":                             false,
	} {
		if LooksSecret("SETTING", value) != want {
			t.Errorf("%q: want %v", value, want)
		}
	}
}

func TestMasker(t *testing.T) {
	mask := Masker([]string{"1", "abcd", "abcdefgh"})
	for s, want := range map[string]string{
		"1 abcdefgh abcd abc":                             "1 *** *** abc",
		"clone https://me:p@ss@git.test/a, ftp://a:b@c/d": "clone https://me:***@git.test/a, ftp://a:***@c/d",
		"http://a.test:80/ is run by me@a.test":           "http://a.test:80/ is run by me@a.test",
	} {
		if got := mask(s); got != want {
			t.Errorf("%q became %q", s, got)
		}
	}
}

func TestAnyPasswordOfAURLIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		user := rapid.StringN(0, 6, 6).Draw(t, "user")
		link := func(password string) string {
			return (&url.URL{Scheme: "https", User: url.UserPassword(user, password), Host: "a.test:8443", Path: "/a@b"}).String()
		}
		if got, want := MaskURLs(link(rapid.StringN(1, -1, -1).Draw(t, "password"))), strings.Replace(link("x"), ":x@", ":***@", 1); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzMasker(f *testing.F) {
	f.Add("https://a:", "hunter2", "@b.test hunter")
	f.Add("ab", "abab", "ab")
	f.Fuzz(func(t *testing.T, before, secret, after string) {
		got := Masker([]string{secret})(before + secret + after)
		if len(secret) >= 4 && !strings.Contains(secret, "*") && strings.Contains(got, secret) {
			t.Errorf("the secret is in %q", got)
		}
	})
}

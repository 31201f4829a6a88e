package childenv

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"deskhand/core/policy"
	"deskhand/platform/proc"
)

func TestEnvironment(t *testing.T) {
	owner := []string{
		"PATH=global", "LANG=zh_TW.UTF-8", "PAGER=less", "FORCE_COLOR=1", "PWD=elsewhere", "A_TOKEN=secret-a", "B_TOKEN=secret-b",
		"GIT_CONFIG_KEY_0=url.https://me:secret-c@git.test.insteadOf", "GIT_CONFIG_VALUE_1=Authorization: secret-d", "GIT_CONFIG_KEY_1=http.extraHeader",
	}
	source := New(func() []string { return owner })
	agent := policy.Agent{Name: "helper", PassEnv: []string{"B_TOKEN", "UNSET_TOKEN"}}
	env := source.For(agent, &policy.Launch{Cwd: "work", BinDir: "tools", Env: map[string]string{"TERM": "xterm", "OWN_KEY": "mine"}})
	for _, want := range []string{
		"PATH=tools" + string(os.PathListSeparator) + "global", "LANG=zh_TW.UTF-8", "PAGER=cat", "PWD=work", "B_TOKEN=secret-b", "TERM=xterm", "OWN_KEY=mine",
		"DESKHAND_AGENT=helper", "GIT_CONFIG_KEY_0=deskhand.withheld", "GIT_CONFIG_KEY_1=http.extraHeader", "GIT_CONFIG_VALUE_1=",
	} {
		if !slices.Contains(env, want) {
			t.Errorf("%s is missing", want)
		}
	}
	for _, unwanted := range []string{"secret-a", "UNSET_TOKEN", "FORCE_COLOR", "less", "elsewhere", "dumb"} {
		if strings.Contains(strings.Join(env, "\n"), unwanted) {
			t.Errorf("%s is in %q", unwanted, env)
		}
	}
	if got := source.Mask(agent)("is secret-b"); got != "is ***" {
		t.Errorf("masked as %q", got)
	}

	other := source.For(policy.Agent{Name: "other"}, &policy.Launch{})
	if text := strings.Join(other, "\n"); strings.Contains(text, "secret") || strings.Contains(text, "mine") || proc.Getenv(other, "PATH") != "global" {
		t.Errorf("the next agent gets %q", other)
	}
	owner = []string{"LANG=C"} // As when the login shell answers late.
	if env = source.For(agent, &policy.Launch{BinDir: "tools"}); proc.Getenv(env, "LANG") != "C" || proc.Getenv(env, "PATH") != "tools" {
		t.Errorf("after a change: %q", env)
	}
}

func TestCheck(t *testing.T) {
	for name, says := range map[string]string{"PATH": "binDir", "deskhand_agent": "DESKHAND_", "": "empty", "A=B": `"="`, "A\x00": "NUL"} {
		if err := Check(map[string]string{name: "x"}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: %v", name, err)
		}
	}
	many := map[string]string{}
	for i := range MaxVariables {
		many["V"+strconv.Itoa(i)] = "a=b"
	}
	if err := Check(many); err != nil {
		t.Error(err)
	}
	if many["MORE"] = ""; Check(many) == nil {
		t.Error("one variable too many passed")
	}
}

package connect

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"deskhand/core/home"
)

// scratchUser gives the test a home folder of its own, on any system.
func scratchUser(t *testing.T) string {
	t.Helper()
	user := t.TempDir()
	for name, value := range map[string]string{
		"HOME": user, "USERPROFILE": user, "APPDATA": filepath.Join(user, "Roaming"), "LOCALAPPDATA": filepath.Join(user, "Local"),
		"XDG_CONFIG_HOME": "", "CLAUDE_CONFIG_DIR": "", "CODEX_HOME": "", "GEMINI_CLI_HOME": "", home.Variable: "",
	} {
		t.Setenv(name, value)
	}
	return user
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := writeThroughLinks(path, []byte(content), 0o640); err != nil {
		t.Fatal(err)
	}
}

func put(c Client) (Result, error) {
	return c.edit(func(file *config) error { return file.put(sample()) })
}

func TestEachClientsFile(t *testing.T) {
	user := scratchUser(t)
	config := map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "Roaming"}[runtime.GOOS]
	for id, want := range map[string]string{
		"claude-code": ".claude.json", "claude-desktop": config + "/Claude/claude_desktop_config.json", "codex": ".codex/config.toml",
		"cursor": ".cursor/mcp.json", "VSCode": config + "/Code/User/mcp.json", "gemini": ".gemini/settings.json",
	} {
		c := must(Find(id))
		if c.File != filepath.Join(user, want) || c.Installed() || c.Connected() {
			t.Errorf("%s is at %s, installed %v, connected %v", id, c.File, c.Installed(), c.Connected())
		}
		if result := must(put(c)); !result.Changed || result.Backup != "" || !c.Installed() || c.Agent() != "a" {
			t.Errorf("%s: %+v, installed %v, agent %q", id, result, c.Installed(), c.Agent())
		}
		if result := must(put(c)); result.Changed || exists(c.File+backupSuffix) {
			t.Errorf("%s was written a second time", id)
		}
	}
}

func TestClientsThatWereMoved(t *testing.T) {
	user := scratchUser(t)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, filepath.Join(user, "moved"))
	}
	const packaged = "Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/"
	write(t, filepath.Join(user, packaged, "config.json"), "{}")
	for id, want := range map[string]string{
		"claude-code": "moved/.claude.json", "codex": "moved/config.toml", "gemini": "moved/.gemini/settings.json", "claude-desktop": packaged + "claude_desktop_config.json",
	} {
		if got := must(Find(id)).File; got != filepath.Join(user, want) {
			t.Errorf("%s is at %s", id, got)
		}
	}
}

func TestByteOrderMarkStaysAndTheBackupIsExact(t *testing.T) {
	scratchUser(t)
	for id, content := range map[string]string{"cursor": "{\r\n}\r\n", "codex": "a = 1\r\n", "vscode": ""} {
		c := must(Find(id))
		write(t, c.File, byteOrderMark+content)
		backup := must(os.ReadFile(must(put(c)).Backup))
		got := string(must(os.ReadFile(c.File)))
		if string(backup) != byteOrderMark+content || strings.LastIndex(got, byteOrderMark) != 0 || newline(got) != newline(content) || !c.Connected() {
			t.Errorf("%s: the backup is %q, and the file %q", id, backup, got)
		}
	}
}

func TestUnreadableFileIsLeftAlone(t *testing.T) {
	scratchUser(t)
	c := must(Find("cursor"))
	for content, want := range map[string]string{"{\n,": "line 2", "\xff\xfe{\x00}\x00": "UTF-16", "\x00{\x00}": "UTF-16"} {
		write(t, c.File, content)
		if _, err := put(c); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), c.File) {
			t.Errorf("%q: got %v", content, err)
		}
		if string(must(os.ReadFile(c.File))) != content || exists(c.File+backupSuffix) {
			t.Errorf("%q was touched", content)
		}
	}
}

func TestDataFolderIsNamedOnlyWhenAClientCouldMissIt(t *testing.T) {
	user := scratchUser(t)
	named := func() bool { return strings.Contains(must(Snippet(must(home.Find()), "a")), home.Variable) }
	if named() {
		t.Error("the usual folder is named")
	}
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(user, "config"))
	if named() != (runtime.GOOS == "linux") {
		t.Errorf("with XDG_CONFIG_HOME, named is %v", named())
	}
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv(home.Variable, filepath.Join(user, "data"))
	if !named() {
		t.Error("a moved folder is not named")
	}
}

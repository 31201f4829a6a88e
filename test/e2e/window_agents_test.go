//go:build linux

package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskhand/core/home"
	"deskhand/core/policy"
	"deskhand/test/desktop"
)

func TestWindowFromTheFirstRunToTheLastAgent(t *testing.T) {
	t.Parallel()
	k := newDesk(t, desktop.WithoutNotifications)
	file := writeClientFile(t, k.Rig, ".cursor/mcp.json", `{"mcpServers":{"other":{"command":"other"}}}`)
	servers := func() map[string]clientEntry { return clientServers(t, readClientFile(t, file), "mcpServers") }
	k.engine = k.StartTray()

	k.Click("Cursor")
	k.Click("Connect")
	k.See("Waiting for its first call…")
	k.awaitAgent("an agent with no grants", func(a policy.Agent) bool { return a.Name == "cursor" && len(a.Capabilities)+len(a.Folders) == 0 })
	servers()["deskhand"].dial(t).call("agent.info", nil, "")
	k.See("cursor looked up what it may do")
	k.Click("Finish")
	k.See("Last seen:*")

	k.editsGrants()
	k.replacesToken()
	k.Click("Remove…")
	k.Click("Remove agent")
	k.See("Welcome to Deskhand")
	k.awaitSaved("the removal", func(s savedSettings) bool { return len(s.Agents) == 0 })
	k.WaitFor("the entry to go, and the other to stay", func() bool { left := servers(); return len(left) == 1 && left["other"].Command == "other" })

	k.AddAgent("typed")
	k.See("May do nothing yet")
	k.MustRun("agent", "remove", "typed")
	k.See("Which program is your agent?")

	k.editsSettings()
}

func (k *desk) editsGrants() {
	k.See("Programs run with your full rights*")
	k.Click("Read and change files")
	k.awaitAgent("files", func(a policy.Agent) bool { return a.Can(policy.Files) })

	// The picker opens on the home folder, which files must not get.
	k.Click("Add a folder…")
	k.ClickLast("Choose")
	k.See("That did not work")
	k.Click("OK")
	k.SeeNo("That did not work")
	papers := k.pickFolder("Add a folder…", "papers", "Choose")
	k.Click("Read-only")
	k.awaitAgent("a read-only folder", func(a policy.Agent) bool { return len(a.Folders) == 0 && slices.Equal(a.ReadFolders, []string{papers}) })

	k.Click("Run programs")
	k.Click("Only listed")
	k.See("Listed commands run at once. Any other is refused.")
	k.ScrollTo("Pass variable")
	k.fill("For example: git log*", "git diff ...")
	k.See("This program can run other programs*")
	k.ScrollTo("Remove…")
	k.fill("For example: GITHUB*", "MY_TOKEN")
	k.See("MY_TOKEN")
	k.awaitAgent("the command and the variable", func(a policy.Agent) bool {
		return a.Commands == policy.ListedOnly && len(a.CommandList) == 1 && a.CommandList[0].String() == "git diff ..." && slices.Equal(a.PassEnv, []string{"MY_TOKEN"})
	})
}

func (k *desk) replacesToken() {
	token := func() string {
		token, _ := home.ReadToken(k.Data.AgentToken("cursor"))
		return token
	}
	old := token()
	k.ScrollTo("Remove…")
	k.Click("Replace…")
	k.Click("Replace token")
	k.WaitFor("a new token", func() bool { return token() != old })
	k.SeeNo("Replace token")
	k.Click("Copy token")
	k.SeeCopied(token())
}

func (k *desk) editsSettings() {
	k.goTo("Settings")
	k.Click("Start at login")
	k.WaitFor("the entry that starts the app at login", func() bool {
		entry, _ := os.ReadFile(filepath.Join(k.Home, ".config/autostart/app.deskhand.Deskhand.desktop"))
		return strings.Contains(string(entry), k.Tray()) && strings.Contains(string(entry), "--background")
	})
	k.Click("90 days")
	k.Click("30 days")
	k.awaitSaved("the retention", func(s savedSettings) bool { return s.Retention == "30d" })

	k.ScrollTo("Tray icon")
	k.See("Install and start one, such as dunst or mako.")

	k.goTo("Settings")
	k.Click("As the system")
	k.Click("繁體中文")
	k.See("登入時啟動")
	k.awaitSaved("the language", func(s savedSettings) bool { return s.Language == "zh-TW" })
	k.awaitMenu("Deskhand：尚無代理", "開啟 Deskhand", "沒有通知", "暫停", "全部停止", "結束")
}

//go:build linux

package e2e_test

import (
	"path/filepath"
	"slices"
	"testing"

	"deskhand/core/action"
	"deskhand/core/policy"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

func TestMainJob(t *testing.T) {
	t.Parallel()
	k := newDesk(t, desktop.WithoutNotifications)
	d := k.desktop
	d.WriteFile(".config/dunst/dunstrc", "[global]\nformat = \"%s|%b\"\n")
	d.StartNotifications()
	d.WriteFile("project/notes.txt", "")
	d.Output("git", "init", "--quiet", "--initial-branch=main", "project")
	browser := d.WriteFile("browser", "#!/bin/sh\necho \"$1\" >'"+filepath.Join(k.Work, "opened")+"'\n")
	d.Install(desktop.Entry{ID: "browser", Name: "Browser", Exec: browser + " %u"})
	d.WriteFile(".config/mimeapps.list", "[Default Applications]\nx-scheme-handler/https=browser.desktop\n")
	k.Setenv("BROWSER", browser)
	k.engine = k.StartTray()

	// The owner adds an agent.
	k.See("No agent program was found")
	k.fill("A name for it*", "helper")
	k.Click("Use apps, links and notifications")
	project := k.pickFolder("Add a folder…", "project", "Choose")
	k.Click("Add the agent")
	k.awaitAgent("the grants", func(a policy.Agent) bool {
		return a.Name == "helper" && slices.Equal(a.Capabilities, []policy.Capability{policy.App}) && slices.Equal(a.Folders, []string{project})
	})
	k.agent = k.Agent("helper")
	k.See("Waiting for its first call…")
	k.ScrollTo("Copy token")
	k.Click("Copy token")
	k.SeeCopied(k.agent.Token)

	// A grant applies to the next call.
	status := rig.Args{"command": "git", "args": []string{"status"}}
	_ = k.agent.Fail("shell.run", status, action.PermissionDenied)
	k.See("Its first call has arrived")
	k.Click("Finish")
	k.Click("Run programs")
	k.See("Commands")

	// The agent works.
	if ran := k.agent.Must("shell.run", status); ran["cwd"] != project || ran["stdout"] != d.Output("git", "-C", project, "status")+"\n" {
		t.Errorf("git status gave %v", ran)
	}
	editor := rig.Args{"app": "Mousepad"}
	k.agent.Must("app.open", editor)
	window := d.WaitForWindow("Mousepad")
	k.answers("app.list", nil, window.Title)
	k.startAgain()
	k.agent.Must("app.activate", editor)
	if !d.WaitForWindow("Mousepad").Active {
		t.Error("the editor is not in front")
	}
	k.agent.Must("app.close", editor)
	k.awaitEnd("the editor", window.PID)
	k.agent.Must("system.open_url", rig.Args{"url": "https://page.test/guide"})
	k.WaitFor("the browser", func() bool { return k.content("opened") == "https://page.test/guide\n" })
	k.agent.Must("system.notify", rig.Args{"title": "All done", "body": "Nothing to commit"})
	k.WaitFor("the notification", func() bool { return slices.Contains(k.drawn(d), "helper: All done|Nothing to commit") })

	// The owner finds all of it, also after a restart.
	findsAll := func() {
		t.Helper()
		k.goTo("Notifications")
		k.See("All done")
		k.See("Nothing to commit")
		k.goTo("Activity")
		for _, sentence := range []string{
			"You added the agent helper", "helper tried to run git status", "Refused", "You changed what helper may do",
			"helper opened Mousepad", "helper listed your apps", "helper switched to Mousepad", "helper closed Mousepad",
			"helper opened the link https://page.test/guide", "helper sent the notification “All done”",
		} {
			k.See(sentence)
		}
		k.Click("helper ran git status")
		k.See("On branch main")
		k.Click("Copy")
		k.SeeCopied("Program: git\nArguments: status\nFolder: " + project + "\nOutput: On branch main")
		k.Click("Close")
		k.SeeNo("On branch main")
		k.quit()
	}
	findsAll()
	k.engine = k.StartTray()
	findsAll()
}

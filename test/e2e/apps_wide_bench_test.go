//go:build wide && linux

package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/core/home"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

// fromTheRequest times a whole call, which bounds the time from the desktop's own event where nothing else can observe that.
func fromTheRequest(string) func() time.Time {
	start := time.Now()
	return func() time.Time { return start }
}

func BenchmarkAppsOnWayland(b *testing.B) {
	for _, kind := range desktop.Waylands() {
		b.Run(kind.Adapter, func(b *testing.B) {
			d := kind.Start(b)
			d.InstallApp("org.example.One", "One")
			d.InstallApp("org.example.Two", "Two")
			r := rig.New(b, d.Env()...)
			engine := r.Serve()
			c := appCaller{b, engine.URL, r.AddAgent("helper", "--allow", "app").Token}
			c.timeRequests("-whole-call", "One", "Two", fromTheRequest)

			d.OpenWindows("org.example.Docs", slices.Repeat([]string{"sample"}, 20)...)
			c.timeList("list-20-windows", `{}`, `"title":"sample"`, 20)
			b.Run("idle", func(b *testing.B) {
				time.Sleep(10 * time.Second) // The history and Go's runtime tidy up after the calls.
				const rest = 20 * time.Second
				before := wakeUps(b, engine.Cmd.Process.Pid)
				time.Sleep(rest)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(wakeUps(b, engine.Cmd.Process.Pid)-before)/rest.Seconds(), "wakeups/s")
			})
		})
	}
}

func BenchmarkAppsUnderWine(b *testing.B) {
	pc := startWindowsPC(b, "", "serve", "--port", "0")
	var endpoint home.Endpoint
	text, _ := os.ReadFile(filepath.Join(pc.Drive, "data/endpoint.json"))
	faultFree(b, json.Unmarshal(text, &endpoint))
	c := appCaller{b, endpoint.URL, strings.TrimSpace(pc.run(pc.console, "agent", "token", "tester"))}
	pc.run(pc.act, "install", "Notepad", `C:\windows\system32\notepad.exe`)
	pc.run(pc.act, "install", "Minesweeper", `C:\windows\system32\winemine.exe`)
	c.timeRequests("-whole-call", "Notepad", "Minesweeper", fromTheRequest)

	for range 20 {
		pc.StartCommand(pc.Program("notepad"))
	}
	c.timeList("list-20-windows", `{}`, untitledNotepad, 20)

	menu, _ := filepath.Glob(filepath.Join(pc.Drive, "users/*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Minesweeper.lnk"))
	shortcut, err := os.ReadFile(menu[0])
	faultFree(b, err)
	for i := range 2000 {
		faultFree(b, os.WriteFile(filepath.Join(filepath.Dir(menu[0]), fmt.Sprint("Sample", i, ".lnk")), shortcut, 0o600))
		if i%100 == 0 { // Wine takes milliseconds to read each, which on a busy machine is too long for one call.
			c.call("app.list", `{}`)
		}
	}
	c.timeList("list-2000-installed", `{"installed":true}`, `"name":"Sample`, 2000)
}

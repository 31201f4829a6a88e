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
				before := contextSwitches(b, engine.Cmd.Process.Pid)
				time.Sleep(rest)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(contextSwitches(b, engine.Cmd.Process.Pid)-before)/rest.Seconds(), "wakeups/s")
			})
		})
	}
}

// contextSwitches counts how often the process's threads have gone to sleep.
func contextSwitches(b *testing.B, pid int) (total int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))
	for _, thread := range threads {
		status, _ := os.ReadFile(thread)
		_, rest, _ := strings.Cut(string(status), "\nvoluntary_ctxt_switches:")
		var count int
		if _, err := fmt.Sscan(rest, &count); err != nil {
			b.Fatal(err)
		}
		total += count
	}
	return total
}

func BenchmarkAppsUnderWine(b *testing.B) {
	pc := startWindowsPC(b, "", "serve", "--port", "0")
	var endpoint home.Endpoint
	text, _ := os.ReadFile(filepath.Join(pc.Drive, "data/endpoint.json"))
	if err := json.Unmarshal(text, &endpoint); err != nil {
		b.Fatal(err)
	}
	c := appCaller{b, endpoint.URL, strings.TrimSpace(pc.run(pc.console, "agent", "token", "tester"))}
	pc.run(pc.act, "install", `C:\windows\system32\notepad.exe`, "Notepad")
	pc.run(pc.act, "install", `C:\windows\system32\winemine.exe`, "Minesweeper")
	c.timeRequests("-whole-call", "Notepad", "Minesweeper", fromTheRequest)

	for range 20 {
		pc.StartCommand(pc.Program("notepad"))
	}
	c.timeList("list-20-windows", `{}`, untitledNotepad, 20)

	install := []string{"install", `C:\Maker\app.exe`}
	for i := range 2000 {
		install = append(install, fmt.Sprint("Sample", i))
	}
	pc.run(pc.act, install...)
	c.timeList("list-2000-installed", `{"installed":true}`, `"name":"Sample`, 2000)
}

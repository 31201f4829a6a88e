//go:build linux

package e2e_test

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/time/rate"

	"deskhand/core/api"
	"deskhand/test/desktop"
	"deskhand/test/rig"
	"deskhand/test/sight"
)

// trayBench is the tray app in the background, with one agent.
type trayBench struct {
	*rig.Rig
	b       *testing.B
	desktop *desktop.Xorg
	owner   *sight.Owner
	pid     int
	agent   *rig.Agent
}

func newTrayBench(b *testing.B) trayBench {
	d := desktop.X11(b)
	r := rig.New(b, d.Env()...)
	pid := r.StartTray("--background").Cmd.Process.Pid
	d.WaitForName(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", pid), true)
	b.ReportMetric(0, "ns/op")
	return trayBench{Rig: r, b: b, desktop: d, owner: sight.At(b, d), pid: pid, agent: r.AddAgent("helper", "--allow", "shell")}
}

// untilChanged times an act until a point of the screen has another colour, which is far cheaper to see than a text.
func (t trayBench) untilChanged(at image.Point, act func()) float64 {
	before, start := t.owner.Pixel(at), time.Now()
	act()
	rig.WaitFor(t.b, "the screen to change", func() bool { return t.owner.Pixel(at) != before })
	return float64(time.Since(start)) / float64(time.Millisecond)
}

// open starts the app again, as a launcher does, and returns the time until its window is painted.
func (t trayBench) open() (window desktop.Window, ms float64) {
	again := t.Command(t.Tray())
	ms = t.untilChanged(image.Pt(640, 600), func() { faultFree(t.b, again.Start()) })
	faultFree(t.b, again.Wait())
	t.owner.See("helper")
	return t.desktop.WaitForWindow("Deskhand"), ms
}

func (t trayBench) close(window desktop.Window) {
	t.desktop.Output("wmctrl", "-ic", window.ID)
	t.owner.WaitFor("the window to end", func() bool { runs, _ := process.PidExists(int32(window.PID)); return !runs })
	t.owner.SeeNo("helper")
}

func (t trayBench) residentMiB(pid int) float64 {
	memory, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	faultFree(t.b, err)
	return float64(memory.RSS) / (1 << 20)
}

// wakeUps counts how often the threads of a process have slept.
func wakeUps(b *testing.B, pid int) (total int64) {
	threads, err := (&process.Process{Pid: int32(pid)}).Threads()
	faultFree(b, err)
	for id := range threads {
		switches, err := (&process.Process{Pid: id}).NumCtxSwitches()
		faultFree(b, err)
		total += switches.Voluntary
	}
	return total
}

func middle(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

// BenchmarkWindowShows reports the first opening apart, since it lists the system's fonts and compiles its shaders.
func BenchmarkWindowShows(b *testing.B) {
	t := newTrayBench(b)
	var times []float64
	for range 1 + 7*b.N {
		window, ms := t.open()
		times = append(times, ms)
		t.close(window)
	}
	b.ReportMetric(times[0], "first-ms")
	b.ReportMetric(middle(times[1:]), "median-ms")
}

func BenchmarkTrayIdle(b *testing.B) {
	t := newTrayBench(b)
	rest := func(when string) {
		time.Sleep(10 * time.Second) // It outlasts the wait for a panel, and the runtime's tidying after work.
		before := wakeUps(b, t.pid)
		time.Sleep(20 * time.Second)
		b.ReportMetric(float64(wakeUps(b, t.pid)-before), when+"-wakeups/20s")
		b.ReportMetric(t.residentMiB(t.pid), when+"-MiB")
	}
	rest("fresh")
	window, _ := t.open()
	t.close(window)
	rest("after-window")
}

// BenchmarkWindowUnderLoad keeps Activity open for longer than Fyne keeps the picture of a text, while every row is new.
func BenchmarkWindowUnderLoad(b *testing.B) {
	t := newTrayBench(b)
	window, _ := t.open()
	agents, activity := t.owner.See("Agents"), t.owner.See("Activity")[0]
	t.owner.ClickAt(activity)

	ctx, stop := context.WithCancel(b.Context())
	var load sync.WaitGroup
	var answered atomic.Int64
	pace, start := rate.NewLimiter(1000, 100), time.Now()
	for range 8 {
		load.Go(func() {
			for pace.Wait(ctx) == nil {
				call := rig.Request("shell.which", rig.Args{"command": fmt.Sprint("tool", answered.Add(1))})
				if answer, err := t.agent.Client.Call(ctx, call); ctx.Err() == nil && (err != nil || answer.Status != api.Success) {
					b.Errorf("a call gave %+v, %v", answer, err)
					return
				}
			}
		})
	}
	for _, seconds := range []int{60, 120, 180} {
		time.Sleep(time.Until(start.Add(time.Duration(seconds) * time.Second)))
		b.ReportMetric(t.residentMiB(window.PID), fmt.Sprintf("MiB-at-%ds", seconds))
	}
	var clicks []float64
	for range 9 {
		// This point lies on the list of calls, and on nothing of the other screen.
		onList := image.Pt(1000, 600)
		clicks = append(clicks, t.untilChanged(onList, func() { t.owner.StartClick(agents[len(agents)-1]) }))
		clicks = append(clicks, t.untilChanged(onList, func() { t.owner.StartClick(activity) }))
	}
	b.ReportMetric(float64(answered.Load())/time.Since(start).Seconds(), "calls/s")
	b.ReportMetric(middle(clicks), "click-median-ms")
	b.ReportMetric(slices.Max(clicks), "click-max-ms")
	stop()
	load.Wait()
	t.close(window)
}

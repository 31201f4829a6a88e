//go:build linux

package e2e_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/desktop"
	"deskhand/test/rig"
)

// appCaller posts calls as any client would, and also reaches an engine under Wine, whose lock the Go client cannot see.
type appCaller struct {
	b          *testing.B
	url, token string
}

func (c appCaller) call(name, arguments string) []byte {
	c.b.Helper()
	body := fmt.Sprintf(`{"action":%q,"arguments":%s}`, action.FullName(name), arguments)
	request, _ := http.NewRequest(http.MethodPost, c.url+api.CallPath, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.b.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || !bytes.Contains(answer, []byte(`"status":"success"`)) {
		c.b.Fatalf("%s %s: %v %.500s", name, arguments, err, answer)
	}
	return answer
}

func (c appCaller) time(name, arguments string) time.Duration {
	start := time.Now()
	c.call(name, arguments)
	return time.Since(start)
}

// timeList times app.list, once its answer holds the text that many times.
func (c appCaller) timeList(name, arguments, text string, count int) {
	c.b.Run(name, func(b *testing.B) {
		c := appCaller{b, c.url, c.token}
		rig.WaitFor(b, name, func() bool { return bytes.Count(c.call("app.list", arguments), []byte(text)) == count })
		reportAppTimes(b, func() time.Duration { return c.time("app.list", arguments) })
	})
}

// timeRequests times the activation and the closing of an app, from the moment that begin's function tells. Both apps must be installed.
func (c appCaller) timeRequests(suffix, app, other string, begin func(verb string) (since func() time.Time)) {
	on := func(name string) string { return fmt.Sprintf(`{"app":%q}`, name) }
	for _, verb := range []string{"activate", "close"} {
		c.b.Run(verb+suffix, func(b *testing.B) {
			c := appCaller{b, c.url, c.token}
			reportAppTimes(b, func() time.Duration {
				c.call("app.open", on(app))
				c.call("app.activate", on(app))
				c.call("app.open", on(other))
				c.call("app.activate", on(other))
				since := begin(verb)
				c.call("app."+verb, on(app))
				answered := time.Now()
				return answered.Sub(since())
			})
		})
	}
}

func reportAppTimes(b *testing.B, sample func() time.Duration) {
	var milliseconds []float64
	for b.Loop() {
		milliseconds = append(milliseconds, sample().Seconds()*1000)
	}
	slices.Sort(milliseconds)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds[len(milliseconds)/2], "median-ms")
	b.ReportMetric(milliseconds[len(milliseconds)*95/100], "p95-ms")
}

// BenchmarkAppsOnX11 leaves the list of windows to package bench, which times it in turns with wmctrl.
func BenchmarkAppsOnX11(b *testing.B) {
	d, engine, agent := appsOnX11(b)
	c := appCaller{b, engine.URL, agent.Token}
	for _, name := range []string{"One", "Two"} {
		d.Install(desktop.Entry{ID: name, Name: name, Exec: fmt.Sprintf("xterm -class %s -T %[1]s -e cat", name), Extra: []string{"StartupWMClass=" + name}})
	}
	c.timeRequests("-after-event", "One", "Two", func(verb string) func() time.Time {
		return rootEvent(b, d, map[string]string{"activate": "_NET_ACTIVE_WINDOW", "close": "_NET_CLIENT_LIST"}[verb])
	})

	for i := range 2000 {
		d.Install(desktop.Entry{ID: fmt.Sprint("app", i), Name: fmt.Sprint("Sample ", i), Exec: fmt.Sprint("/opt/vendor/bin/app", i, " %U")})
	}
	c.timeList("list-2000-installed", `{"installed":true}`, `"Sample `, 2000)
}

// rootEvent follows a property of the root window. Its function tells when that first changed.
func rootEvent(b *testing.B, d *desktop.Xorg, property string) func() time.Time {
	xgb.Logger.SetOutput(io.Discard) // It would tell of the missing authority file, in the midst of the figures.
	x, err := xgb.NewConnDisplay(d.Getenv("DISPLAY"))
	faultFree(b, err)
	wanted, err := xproto.InternAtom(x, true, uint16(len(property)), property).Reply()
	faultFree(b, err)
	root := xproto.Setup(x).DefaultScreen(x).Root
	faultFree(b, xproto.ChangeWindowAttributesChecked(x, root, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange}).Check())
	seen := make(chan time.Time, 1)
	go func() {
		defer x.Close()
		for {
			event, _ := x.WaitForEvent()
			if changed, ok := event.(xproto.PropertyNotifyEvent); event == nil || ok && changed.Atom == wanted.Atom {
				seen <- time.Now()
				return
			}
		}
	}()
	return func() time.Time { return <-seen }
}

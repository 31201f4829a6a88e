//go:build linux

package e2e_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/rig"
)

// open connects to the engine, and sends the start of a request.
func (s *site) open(start string) net.Conn {
	s.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.engine.URL, "http://"))
	s.must(err)
	s.t.Cleanup(func() { _ = conn.Close() })
	s.must(conn.SetDeadline(time.Now().Add(10 * time.Minute)))
	_, err = io.WriteString(conn, start)
	s.must(err)
	return conn
}

// head is the start of a call, up to its body.
func (s *site) head(length int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", api.CallPath, s.agent.Token, length)
}

func (s *site) hears(conn net.Conn, status int, text string) {
	s.t.Helper()
	res, err := http.ReadResponse(bufio.NewReader(conn), nil)
	s.must(err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	if err != nil || res.StatusCode != status || !strings.Contains(string(body), text) {
		s.t.Fatalf("want %d %s, got %d %.300s, %v", status, text, res.StatusCode, body, err)
	}
}

// servesOthers returns a check that another agent's command runs, and that the owner is answered.
func (s *site) servesOthers() func() {
	other := s.AddAgent("other", "--allow", "shell")
	return func() {
		s.t.Helper()
		other.Client.Close() // A new connection must get through too.
		s.says(fmt.Sprint(other.Must("shell.run", `{"command":"echo","args":["served"]}`)["stdout"]), "served")
		s.MustRun("status")
	}
}

func (s *site) descriptors() int {
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.engine.Cmd.Process.Pid))
	s.must(err)
	return len(open)
}

// peakedUnder checks the most memory that the engine has ever held.
func (s *site) peakedUnder(mebibytes int) {
	s.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.engine.Cmd.Process.Pid))
	s.must(err)
	peak, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	s.must(err)
	if rig.RaceDetector {
		mebibytes *= 10 // Most of it is then the detector's.
	}
	if s.t.Logf("the engine held %d MiB", peak>>10); peak>>10 > mebibytes {
		s.t.Errorf("that is over %d MiB", mebibytes)
	}
}

const infoCall = `{"action":"agent.info"}`

func TestEndpointOutlastsSlowAndStalledClients(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	served := s.servesOthers()
	silent, midHeader := s.open(""), s.open("POST "+api.CallPath+" HTTP/1.1\r\nHost: local")
	midBody := s.open(s.head(len(infoCall)) + "{")
	stranger := s.open(strings.Replace(s.head(100), s.agent.Token, "wrong", 1))
	// This one asks for more than a socket holds, and takes none of it.
	s.open(strings.Repeat("GET "+api.ManifestPath+" HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "+s.agent.Token+"\r\n\r\n", 400))

	slow := s.open("")
	for _, b := range []byte(s.head(len(infoCall)) + infoCall) {
		_, err := slow.Write([]byte{b})
		s.must(err)
	}
	s.hears(slow, 200, `"success"`)

	large := `{"action":"agent.info","padding":"` + strings.Repeat("x", 100<<10) + `"}`
	var hoarders []net.Conn
	rig.WaitFor(t, "the agent's share of memory to be used up", func() bool {
		hoarders = append(hoarders, s.open(s.head(api.MaxBodyBytes)+large))
		got, err := s.request("POST", api.CallPath, strings.NewReader(large))
		return err == nil && got.status == 429
	})
	served()
	s.gets(200, "POST", api.CallPath, large, "Authorization", "Bearer "+s.Agent("other").Token)
	s.gets(200, "POST", api.CallPath, infoCall)

	s.hears(stranger, 401, "token")
	s.hears(midBody, 400, "did not arrive whole")
	for _, conn := range append(hoarders, silent, midHeader, midBody, stranger) {
		if _, err := io.ReadAll(conn); os.IsTimeout(err) {
			t.Fatal("a stalled client was never cut off")
		}
	}
	s.gets(200, "POST", api.CallPath, large)
	s.MustRun("quit")
	rig.WaitFor(t, "the engine to end, with an answer still not taken", s.engine.Ended)
}

func TestEndpointHolds2000Connections(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	served := s.servesOthers()
	served()
	before := s.descriptors()
	var conns []net.Conn
	for range 2000 {
		// An answer shows that the connection was accepted, and this is the cheapest one that leaves it open.
		conn := s.open(s.head(0))
		s.hears(conn, 400, "not JSON")
		conns = append(conns, conn)
	}
	served()

	// More than an agent may have under way are refused, and none goes unanswered.
	for _, conn := range conns {
		_, err := io.WriteString(conn, s.head(len(infoCall))+infoCall)
		s.must(err)
	}
	served()
	for _, conn := range conns {
		s.hears(conn, 200, `"status"`)
		s.must(conn.Close())
	}
	if recorded := rig.JSON[[]api.Call](s.Rig, "history", "--agent", "helper", "--limit", "0"); len(recorded) != len(conns) {
		t.Errorf("%d calls are in the history", len(recorded))
	}
	rig.WaitFor(t, "the descriptors to be given back", func() bool { return s.descriptors() < before+20 })
	s.peakedUnder(200)
}

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestEndpointRefusesHugeAndDeepBodiesInBoundedMemory(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--allow", "files")
	served := s.servesOthers()
	write := func(arguments string) string { return `{"action":"fs.write","arguments":` + arguments + "}" }
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	var names strings.Builder
	for i := 0; names.Len() < 7<<20; i++ {
		fmt.Fprintf(&names, `"%x":0,`, i)
	}

	full := infoCall + strings.Repeat(" ", api.MaxBodyBytes-len(infoCall))
	s.gets(200, "POST", api.CallPath, full)
	for _, path := range []string{api.CallPath, api.MCPPath} {
		s.gets(413, "POST", path, full+" ")
		s.gets(400, "POST", path, write(nested(4_000_000)))
	}
	s.hears(s.open(s.head(1<<40)), 413, "8 MiB")
	s.says(s.gets(200, "POST", api.CallPath, write(`{"path":`+nested(9000)+"}")).body, string(action.InvalidArguments))
	s.says(s.gets(200, "POST", api.CallPath, write("{"+names.String()+`"":0}`)).body, string(action.InvalidArguments))

	// Together these are far more than the engine may hold, and none tells its length.
	var clients sync.WaitGroup
	for range 40 {
		clients.Go(func() {
			got, err := s.request("POST", api.CallPath, io.LimitReader(endlessSpaces{}, 9<<20))
			if err == nil && got.status != 413 && got.status != 429 && got.status != 400 {
				t.Errorf("a body of unknown length got %d %s", got.status, got.body)
			}
		})
	}
	served()
	clients.Wait()
	s.agent.Must("fs.write", rig.Args{"path": "large", "content": strings.Repeat("x", 1<<20)})
	s.peakedUnder(300)
}

package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// The clients here are as thin as the protocols allow, so that the figures are the servers' own.

const protocol = "2025-06-18"

// poster posts to one route over kept connections.
type poster struct {
	address, header string
	idle            chan *connection
}

type connection struct {
	net.Conn
	in *bufio.Reader
}

func newPoster(url, path, token string) *poster {
	address := strings.TrimPrefix(url, "http://")
	return &poster{address: address, idle: make(chan *connection, 64), header: "POST " + path + " HTTP/1.1\r\nHost: " + address +
		"\r\nAuthorization: Bearer " + token + "\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream" +
		"\r\nMcp-Protocol-Version: " + protocol + "\r\nContent-Length: "}
}

func (p *poster) post(body []byte) []byte {
	var c *connection
	select {
	case c = <-p.idle:
	default:
		conn := must(net.Dial("tcp", p.address))
		c = &connection{conn, bufio.NewReader(conn)}
	}
	request := net.Buffers{[]byte(p.header + strconv.Itoa(len(body)) + "\r\n\r\n"), body}
	must(request.WriteTo(c.Conn))
	response := must(http.ReadResponse(c.in, nil))
	answer := must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		panic(fmt.Sprintf("%s: %.500s", response.Status, answer))
	}
	p.idle <- c
	return answer
}

// stdio is an MCP server on a child's standard input and output.
type stdio struct {
	cmd     *exec.Cmd
	writing sync.Mutex
	out     io.WriteCloser
	serial  atomic.Int64
	// waiting holds a channel for each request's answer, by its id.
	waiting sync.Map
}

// startStdio returns once the server has answered its initialisation.
func startStdio(b *testing.B, cmd *exec.Cmd) *stdio {
	s := &stdio{cmd: cmd, out: must(cmd.StdinPipe())}
	in := must(cmd.StdoutPipe())
	check(cmd.Start())
	b.Cleanup(s.stop)
	go s.deliver(bufio.NewReaderSize(in, 1<<20))
	s.ask("initialize", []byte(`{"protocolVersion":"`+protocol+`","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`))
	must(io.WriteString(s.out, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"))
	return s
}

// Servers put the id first or last, and parsing all that lies between would be the client's time.
var messageID = regexp.MustCompile(`^\{(?:"jsonrpc":"2.0",)?"id":(\d+)|"id":(\d+)(?:,"jsonrpc":"2.0")?\}\s*$`)

func (s *stdio) deliver(in *bufio.Reader) {
	for {
		line, err := in.ReadBytes('\n')
		if err != nil {
			s.waiting.Range(func(_, answer any) bool {
				close(answer.(chan []byte))
				return true
			})
			return
		}
		const span = 40
		id := messageID.FindSubmatch(line[:min(span, len(line))])
		if id == nil {
			id = messageID.FindSubmatch(line[max(0, len(line)-span):])
		}
		if id == nil {
			continue
		}
		if answer, ok := s.waiting.LoadAndDelete(string(id[1]) + string(id[2])); ok {
			answer.(chan []byte) <- line
		}
	}
}

func (s *stdio) ask(method string, params []byte) []byte {
	id, answer := strconv.FormatInt(s.serial.Add(1), 10), make(chan []byte, 1)
	s.waiting.Store(id, answer)
	s.writing.Lock()
	_, err := s.out.Write(message(id, method, params))
	s.writing.Unlock()
	check(err)
	return <-answer
}

func (s *stdio) call(tool string, arguments []byte) []byte {
	return toolAnswer(s.ask("tools/call", toolCall(tool, arguments)))
}

func (s *stdio) stop() {
	if s.cmd.ProcessState == nil {
		_ = s.cmd.Process.Kill() // Not every server ends with its input.
		_ = s.cmd.Wait()
	}
}

func message(id, method string, params []byte) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":"%s","params":%s}`+"\n", id, method, params)
}

func toolCall(tool string, arguments []byte) []byte {
	return fmt.Appendf(nil, `{"name":"%s","arguments":%s}`, tool, arguments)
}

// toolAnswer makes sure that a failure is never timed as if it were the work.
func toolAnswer(answer []byte) []byte {
	if !bytes.Contains(answer, []byte(`"content":`)) || bytes.Contains(answer, []byte(`"isError":true`)) {
		panic(fmt.Sprintf("the tool failed: %.500s", answer))
	}
	return answer
}

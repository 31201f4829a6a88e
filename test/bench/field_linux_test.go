package bench

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/kballard/go-shellquote"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/test/npm"
	"deskhand/test/rig"
)

var peerFlag = flag.String("peer", "", "another MCP server on standard input and output, as 'TOOL COMMAND ARGS...'. The tool takes a command line in `command`.")

// A field is an engine with a client for each of its interfaces.
type field struct {
	*rig.Rig
	engine *rig.Engine
	ways   []way
}

// A way is an interface. Each has an agent of its own, and call returns the raw answer of a success.
type way struct {
	name string
	call func(action string, arguments []byte) []byte
}

func newField(b *testing.B, env ...string) *field {
	r := rig.New(b, env...)
	f := &field{Rig: r, engine: r.Serve()}
	tool := strings.NewReplacer(".", "_")
	mcp := newPoster(f.engine.URL, api.MCPPath, f.addAgent("mcp-http").Token)
	bridge := startStdio(b, r.Command(r.Console(), "mcp", "--agent", f.addAgent("mcp-stdio").Name))
	console, agent := r.Console(), f.addAgent("console").Name
	f.ways = []way{
		f.http("HTTP"),
		{"MCP over HTTP", func(name string, arguments []byte) []byte {
			return toolAnswer(mcp.post(message("1", "tools/call", toolCall(tool.Replace(action.FullName(name)), arguments))))
		}},
		{"MCP over stdio", func(name string, arguments []byte) []byte {
			return bridge.call(tool.Replace(action.FullName(name)), arguments)
		}},
		{"deskhand call", func(name string, arguments []byte) []byte {
			cmd := r.Command(console, "call", name, "-", "--agent", agent)
			cmd.Stdin = bytes.NewReader(arguments)
			return must(cmd.Output())
		}},
	}
	return f
}

func (f *field) addAgent(name string) *rig.Agent {
	return f.AddAgent(name, "--allow", "shell,files,app", "--folder", f.Work)
}

func (f *field) http(name string) way {
	route := newPoster(f.engine.URL, api.CallPath, f.addAgent("http").Token)
	return way{name, func(name string, arguments []byte) []byte {
		answer := route.post(fmt.Appendf(nil, `{"action":"%s","arguments":%s}`, action.FullName(name), arguments))
		if !bytes.Contains(answer, []byte(`"status":"success"`)) {
			panic(fmt.Sprintf("%s failed: %.500s", name, answer))
		}
		return answer
	}}
}

// each makes a contender of every way.
func (f *field) each(task func(w way) (before, run func())) []contender {
	contenders := make([]contender, len(f.ways))
	for i, w := range f.ways {
		contenders[i].name = w.name
		contenders[i].before, contenders[i].run = task(w)
	}
	return contenders
}

// calling makes a contender of every way, for one call.
func (f *field) calling(name string, arguments rig.Args) []contender {
	encoded := encode(arguments)
	return f.each(func(w way) (_, _ func()) { return nil, func() { w.call(name, encoded) } })
}

func encode(arguments rig.Args) []byte { return must(json.Marshal(arguments)) }

// direct runs a program as any tool must at the least: looked up, with both its streams read.
func (f *field) direct(name, stdin string, argv ...string) contender {
	return contender{name: name, run: func() {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = f.Env, f.Work, drain{}, drain{}
		if stdin != "" {
			cmd.Stdin = strings.NewReader(stdin)
		}
		check(cmd.Run())
	}}
}

// drain is io.Discard without its ReadFrom, whose small reads would flatter the others.
type drain struct{}

func (drain) Write(p []byte) (int, error) { return io.Discard.Write(p) }

// A peer is a server that someone else wrote.
type peer struct {
	name, tool string
	argv       []string
}

func npmPeer(b *testing.B, program, tool string, args ...string) peer {
	return peer{program, tool, append([]string{filepath.Join(npm.Install(b), "node_modules", ".bin", program)}, args...)}
}

func commandPeers(b *testing.B) []peer {
	peers := []peer{npmPeer(b, "mcp-server-commands", "run_command")}
	if words := must(shellquote.Split(*peerFlag)); len(words) > 1 {
		peers = append(peers, peer{filepath.Base(words[1]), words[0], words[1:]})
	} else if len(words) == 1 {
		b.Fatal("-peer takes a tool's name and then a command")
	}
	return peers
}

// start gives the server our own environment, which is where its settings may be.
func (p peer) start(b *testing.B, folder string) *stdio {
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	cmd.Dir = folder
	return startStdio(b, cmd)
}

func (p peer) calling(b *testing.B, folder string, arguments rig.Args) contender {
	server, encoded := p.start(b, folder), encode(arguments)
	return contender{name: p.name, run: func() { server.call(p.tool, encoded) }}
}

package bench

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/test/rig"
)

// BenchmarkMCPStart times each server from its start to its answer to initialize.
func BenchmarkMCPStart(b *testing.B) {
	f := newField(b)
	console := f.Console()
	var contenders []contender
	starting := func(name string, start func() *stdio) {
		server := start()
		contenders = append(contenders, contender{name: name, before: func() { server.stop() }, run: func() { server = start() }})
	}
	starting("deskhand mcp", func() *stdio { return startStdio(b, f.Command(console, "mcp", "--agent", "mcp-stdio")) })
	for _, p := range commandPeers(b) {
		starting(p.name, func() *stdio { return p.start(b, f.Work) })
	}
	compare(b, medium, contenders...)
}

func BenchmarkMCPFootprint(b *testing.B) {
	f := newField(b)
	server := startStdio(b, f.Command(f.Console(), "mcp", "--agent", "mcp-stdio"))
	var listing struct {
		Result struct{ Tools []jsontext.Value }
	}
	answer := server.ask("tools/list", []byte("{}"))
	check(json.Unmarshal(answer, &listing, json.MatchCaseInsensitiveNames(true)))
	for range 2000 {
		server.call("arinova_local_shell_run", []byte(`{"command":"true"}`))
	}
	b.ReportMetric(float64(len(answer))/float64(len(listing.Result.Tools)), "bytes/tool")
	b.ReportMetric(peakMiB(server.cmd), "peak-MiB")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkMemory reports how far one large job raises the engine's peak.
func BenchmarkMemory(b *testing.B) {
	for name, call := range map[string]func(*field) (string, rig.Args){
		"100MB-out": func(*field) (string, rig.Args) {
			return "shell.run", rig.Args{"command": "head", "args": []string{"-c", "100000000", "/dev/zero"}}
		},
		"10GB-out": func(*field) (string, rig.Args) {
			return "shell.run", rig.Args{"command": "head", "args": []string{"-c", "10000000000", "/dev/zero"}}
		},
		"last-page-of-1GB": func(f *field) (string, rig.Args) {
			return "fs.read", rig.Args{"path": f.gigabyte(), "line": 1<<30/len(line) - 700}
		},
	} {
		b.Run(name, func(b *testing.B) {
			f := newField(b)
			name, arguments := call(f)
			f.ways[0].call("shell.run", []byte(`{"command":"true"}`))
			before := peakMiB(f.engine.Cmd)
			f.ways[0].call(name, encode(arguments))
			b.ReportMetric(before, "before-MiB")
			b.ReportMetric(peakMiB(f.engine.Cmd)-before, "added-MiB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func peakMiB(cmd *exec.Cmd) float64 {
	status := must(os.ReadFile("/proc/" + strconv.Itoa(cmd.Process.Pid) + "/status"))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
}

package bench

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/rig"
)

const line = "a line of a source file, padded out to sixty-four bytes in all.\n"

func lines(size int) string { return strings.Repeat(line, size/len(line)) }

// compareFiles sets an action beside the bare call and a tool of @modelcontextprotocol/server-filesystem.
func (f *field) compareFiles(b *testing.B, p pace, bare contender, name string, ours rig.Args, tool string, theirs rig.Args) {
	contenders := append([]contender{bare}, f.calling(name, ours)...)
	compare(b, p, append(contenders, npmPeer(b, "mcp-server-filesystem", tool, f.Work).calling(b, f.Work, theirs))...)
}

func BenchmarkFileRead(b *testing.B) {
	b.Run("4KB", func(b *testing.B) {
		f := newField(b)
		path := f.WriteFile("src/app/file.txt", lines(4<<10))
		bare := contender{name: "os.ReadFile", run: func() { must(os.ReadFile(path)) }}
		f.compareFiles(b, quick, bare, "fs.read", rig.Args{"path": path}, "read_text_file", rig.Args{"path": path})
	})
	b.Run("first-page-of-1GB", func(b *testing.B) {
		const page = 48 << 10
		f := newField(b)
		path := f.gigabyte()
		bare := contender{name: "open and read", run: func() {
			file := must(os.Open(path))
			must(io.ReadFull(file, make([]byte, page)))
			check(file.Close())
		}}
		f.compareFiles(b, medium, bare, "fs.read", rig.Args{"path": path}, "read_text_file", rig.Args{"path": path, "head": page / len(line)})
	})
}

func (f *field) gigabyte() string {
	file, megabyte := must(os.Create(filepath.Join(f.Work, "huge.txt"))), lines(1<<20)
	for range 1 << 10 {
		must(file.WriteString(megabyte))
	}
	check(file.Sync()) // The writing back would otherwise fall into the measurement.
	check(file.Close())
	return file.Name()
}

// replace is the least that leaves either the old content or the new one after a power cut.
func replace(path string, content []byte) {
	file := must(os.Create(path + ".new"))
	must(file.Write(content))
	check(file.Sync())
	check(file.Close())
	check(os.Rename(file.Name(), path))
}

var sizes = []struct {
	name  string
	bytes int
	pace  pace
}{{"4KB", 4 << 10, pace{rounds: 20, burst: 10}}, {"4MB", 4 << 20, medium}}

func BenchmarkFileWrite(b *testing.B) {
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			f, content := newField(b), lines(size.bytes)
			path := f.WriteFile("file.txt", "")
			bare := contender{name: "write, sync and rename", run: func() { replace(path, []byte(content)) }}
			f.compareFiles(b, size.pace, bare, "fs.write", rig.Args{"path": path, "content": content, "mode": "overwrite"},
				"write_file", rig.Args{"path": path, "content": content})
		})
	}
}

func BenchmarkFileEdit(b *testing.B) {
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			// The new text holds the old, so the same edit fits again.
			const old, edited = "the last line", "the last line."
			f := newField(b)
			path := f.WriteFile("file.txt", lines(size.bytes)+old+"\n")
			bare := contender{name: "read, write, sync and rename", run: func() {
				replace(path, bytes.Replace(must(os.ReadFile(path)), []byte(old), []byte(edited), 1))
			}}
			f.compareFiles(b, size.pace, bare, "fs.edit", rig.Args{"path": path, "old": old, "new": edited},
				"edit_file", rig.Args{"path": path, "edits": []rig.Args{{"oldText": old, "newText": edited}}})
		})
	}
}

func BenchmarkFileList(b *testing.B) {
	fill := func(f *field, files int, folder func(i int) string) {
		for i := range files {
			f.WriteFile(fmt.Sprintf("%s/file%d.%s", folder(i), i, []string{"go", "md"}[i%2]), "")
		}
	}
	b.Run("100", func(b *testing.B) {
		f := newField(b)
		fill(f, 100, func(int) string { return "." })
		bare := contender{name: "os.ReadDir and Info", run: func() {
			for _, entry := range must(os.ReadDir(f.Work)) {
				must(entry.Info())
			}
		}}
		f.compareFiles(b, quick, bare, "fs.list", rig.Args{"path": f.Work}, "list_directory_with_sizes", rig.Args{"path": f.Work})
	})
	b.Run("glob-over-100000", func(b *testing.B) {
		f := newField(b)
		fill(f, 100_000, func(i int) string { return fmt.Sprintf("%d/%d", i/2000, i/20%100) })
		f.compareFiles(b, pace{rounds: 3, burst: 1}, f.direct("find", "", "find", ".", "-name", "*.go"),
			"fs.list", rig.Args{"path": f.Work, "glob": "**/*.go"}, "search_files", rig.Args{"path": f.Work, "pattern": "**/*.go"})
	})
}

package export

import (
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var cells = map[string]string{
	"":               "",
	"a=1, b-2":       "a=1, b-2",
	"=1+1":           "'=1+1",
	"+1":             "'+1",
	"-1":             "'-1",
	"@SUM(A1)":       "'@SUM(A1)",
	"＝1":             "'＝1",
	" =1":            " '=1",
	"\u3000=1":       "\u3000'=1",
	"\t=1":           "\t'=1",
	"\r=1":           `\r=1`,
	"a;=1\n=2":       "a;'=1\n'=2",
	`a;"=1`:          `a;"'=1`,
	"\x1b[2J\u202ex": `\x1b[2J\u202ex`,
}

func TestInert(t *testing.T) {
	for cell, want := range cells {
		if got := inert(cell); got != want {
			t.Errorf("%q became %q, want %q", cell, got, want)
		}
	}
}

// Whichever separator a spreadsheet expects, it finds no cell that starts a formula.
func FuzzInert(f *testing.F) {
	for cell := range cells {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		var file strings.Builder
		if err := csv.NewWriter(&file).WriteAll([][]string{{"1", inert(cell), "x"}}); err != nil {
			t.Fatal(err)
		}
		for _, separator := range ",;\t" {
			reader := csv.NewReader(strings.NewReader(file.String()))
			reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = separator, true, -1
			rows, err := reader.ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			for _, row := range rows {
				for _, read := range row {
					if strings.IndexAny(strings.TrimSpace(read), "=+-@") == 0 {
						t.Fatalf("with %q between cells, %q has the formula %q", separator, file.String(), read)
					}
				}
			}
		}
	})
}

func TestAFailedExportLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "calls.csv")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	lost := errors.New("lost")
	cutShort := func(yield func(string, error) bool) { _ = yield("first", nil) && yield("", lost) }
	_, err := write(path, cutShort, []string{"cell"}, func(s string) []string { return []string{s} })
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); !errors.Is(err, lost) || string(content) != "old" || len(files) != 1 {
		t.Errorf("got %v, with %q among %v", err, content, files)
	}
}

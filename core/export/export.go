// Package export writes the history or the notifications to a file, as CSV or JSON Lines.
package export

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/api"
	"deskhand/core/text"
)

// Calls writes the calls that match the query to path, whose ending picks the format, and returns their number.
func Calls(ctx context.Context, owner *api.Client, query api.Query, path string) (int, error) {
	header := []string{"id", "startedAt", "agent", "action", "arguments", "reason", "dryRun", "status", "code", "message", "exitCode", "signal", "cwd", "durationMs", "output"}
	return write(path, api.All(ctx, owner, api.ListCalls, query), header, func(c api.Call) []string {
		exitCode := ""
		if c.ExitCode != nil {
			exitCode = strconv.Itoa(*c.ExitCode)
		}
		return []string{
			strconv.FormatInt(c.ID, 10), c.StartedAt.Format(time.RFC3339), c.Agent, c.Action, string(c.Arguments), c.Reason, strconv.FormatBool(c.DryRun),
			string(c.Status), string(c.Code), c.Message, exitCode, c.Signal, c.Cwd, strconv.FormatInt(c.DurationMs, 10), c.Output,
		}
	})
}

// Notifications is like Calls, for the notifications.
func Notifications(ctx context.Context, owner *api.Client, query api.Query, path string) (int, error) {
	header := []string{"id", "sentAt", "agent", "title", "body", "shown", "read"}
	return write(path, api.All(ctx, owner, api.ListNotifications, query), header, func(n api.Notification) []string {
		return []string{strconv.FormatInt(n.ID, 10), n.SentAt.Format(time.RFC3339), n.Agent, n.Title, n.Body, strconv.FormatBool(n.Shown), strconv.FormatBool(n.Read)}
	})
}

// write replaces the file only once all is written, and keeps it private, as the history is.
func write[T any](path string, items iter.Seq2[T, error], header []string, cells func(T) []string) (count int, err error) {
	format := strings.ToLower(filepath.Ext(path))
	if format != ".csv" && format != ".jsonl" && format != ".ndjson" {
		return 0, fmt.Errorf("the format of %q is unknown. End its name with .csv or .jsonl", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".export-*")
	if err != nil {
		return 0, fmt.Errorf("%s cannot be written: %w. Choose another folder", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name()) // After the rename there is nothing to remove.
	out := bufio.NewWriter(file)
	put := jsonLines[T](out)
	if format == ".csv" {
		put = table(out, header, cells)
	}
	for item, failure := range items {
		if err = failure; err == nil {
			err = put(item)
		}
		if err != nil {
			break
		}
		count++
	}
	if err = cmp.Or(err, out.Flush(), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return 0, fmt.Errorf("nothing was exported: %w", err)
	}
	return count, nil
}

func jsonLines[T any](out io.Writer) func(T) error {
	lines := jsontext.NewEncoder(out)
	return func(item T) error { return json.MarshalEncode(lines, item) }
}

// table writes through out itself, which keeps the first error for its Flush.
func table[T any](out *bufio.Writer, header []string, cells func(T) []string) func(T) error {
	_, _ = out.WriteString("\ufeff") // Without the mark, Excel does not read UTF-8.
	rows := csv.NewWriter(out)
	rows.UseCRLF = true
	_ = rows.Write(header)
	return func(item T) error {
		row := cells(item)
		for i, cell := range row {
			row[i] = inert(cell)
		}
		return rows.Write(row)
	}
}

// inert keeps a spreadsheet from taking a cell for a formula. Where the list separator is a semicolon or a tab, a
// spreadsheet starts a new cell after each of those and after each line break, so those places are guarded too.
func inert(cell string) string {
	var b strings.Builder
	atStart := true
	for _, r := range text.VisibleLines(cell) {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			b.WriteByte('\'')
		}
		b.WriteRune(r)
		atStart = strings.ContainsRune(";\t\n", r) || (atStart && (unicode.IsSpace(r) || r == '"'))
	}
	return b.String()
}

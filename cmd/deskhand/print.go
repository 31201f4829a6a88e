package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"deskhand/core/api"
	"deskhand/core/text"
)

// say prints a line on standard output. Like all that is printed here, it cannot act on the terminal.
func say(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.OutOrStdout(), text.VisibleLines(fmt.Sprintf(format, args...)))
}

// warn prints a line on standard error, if there is one.
func warn(cmd *cobra.Command, line string) {
	if line != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), text.VisibleLines(line))
	}
}

// printJSON prints a value whole, with what would act on a terminal escaped.
func printJSON(w io.Writer, value any) error {
	data, err := json.Marshal(value, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	var b strings.Builder
	for _, r := range string(data) {
		if r == '\n' || unicode.IsGraphic(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	_, err = fmt.Fprintln(w, b.String())
	return err
}

// table says how a listing is printed for people.
type table[T any] struct {
	header string
	row    func(T) []any
	// empty explains a listing with nothing in it.
	empty string
}

func (t table[T]) print(cmd *cobra.Command, items []T) error {
	if len(items) == 0 {
		say(cmd, "%s", t.empty)
		return nil
	}
	w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, t.header)
	for _, item := range items {
		var cells []string
		for _, cell := range t.row(item) {
			cells = append(cells, text.Visible(fmt.Sprint(cell)))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	return w.Flush()
}

// showing makes cmd print what fetch returns: as JSON with --json, and otherwise by show.
func showing[T any](cmd *cobra.Command, fetch func(*cobra.Command) (T, error), show func(*cobra.Command, T) error) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		value, err := fetch(cmd)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd.OutOrStdout(), value)
		}
		return show(cmd, value)
	}
	return cmd
}

// from fetches by an operation that takes nothing.
func from[T any](op api.Op[api.None, T]) func(*cobra.Command) (T, error) {
	return func(cmd *cobra.Command) (T, error) { return do(cmd.Context(), op, api.None{}) }
}

func when(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Local().Format(time.DateTime)
}

func took(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }

func listed[T any](items []T) string {
	if len(items) == 0 {
		return "-"
	}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	return strings.Join(words, ", ")
}

package jobs

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"deskhand/core/text"
)

// output is what a program prints, and what an agent should read.
type output struct {
	encoding text.Encoding
	raw      []byte
	want     string
}

func drawOutput(t *rapid.T, parts ...string) output {
	form := rapid.SampledFrom([]struct{ name, mark, more string }{
		{"", "", "😀"}, {"", "\xef\xbb\xbf", "é"}, {"utf-16le", "\xff\xfe", "😀"}, {"utf-16be", "", "😀"}, {"big5", "", "功"}, {"shift_jis", "", "あ"},
	}).Draw(t, "form")
	unit := strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(parts, form.more)), 1, 8).Draw(t, "unit"), "")
	size := rapid.SampledFrom([]int{0, 100, PageBytes / 2, PageBytes, PageBytes * 3 / 2, 100_000}).Draw(t, "size")
	printed := strings.Repeat("x", rapid.IntRange(0, 3).Draw(t, "shift")) + strings.Repeat(unit, size/len(unit))
	encoding, _ := text.Lookup(form.name)
	raw, err := encoding.Encode(printed)
	if err != nil {
		t.Fatal(err)
	}
	if form.mark != "" {
		encoding = text.Encoding{}
	}
	return output{encoding, append([]byte(form.mark), raw...), strings.ReplaceAll(printed, colour, "")}
}

const colour = "\x1b[38;5;196m"

var cutMark = regexp.MustCompile(`\n\[\.\.\. (\d+) bytes left out[^\n]*\n`)

func TestSummaryIsBothEndsInWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := drawOutput(t, "a", "\n", "中", "上", "許")
		got := newBuffer(&store{limit: 2 * chunkBytes}, o.raw).summary(o.encoding)
		if len(got.Text) > PageBytes || got.Lossy || got.Bytes != int64(len(o.raw)) {
			t.Fatalf("%d bytes of text from %d, lossy %v", len(got.Text), got.Bytes, got.Lossy)
		}
		if fits := max(len(o.want), len(o.raw)) <= PageBytes; fits && got.Truncated || !got.Truncated && got.Text != o.want {
			t.Fatalf("%d bytes of text became %d, truncated %v", len(o.want), len(got.Text), got.Truncated)
		}
		if ends := cutMark.Split(got.Text, -1); got.Truncated &&
			(len(ends) != 2 || !strings.HasPrefix(o.want, ends[0]) || !strings.HasSuffix(o.want, ends[1]) || min(len(ends[0]), len(ends[1])) < PageBytes/6) {
			t.Fatalf("the ends are %.30q", ends)
		}
	})
}

func TestSummaryCountsWhatItLeavesOut(t *testing.T) {
	const size = 100_000
	got := newBuffer(&store{limit: KeptBytes}, bytes.Repeat([]byte("#"), size)).summary(text.Encoding{})
	if want := strconv.Itoa(size - strings.Count(got.Text, "#")); cutMark.FindStringSubmatch(got.Text)[1] != want {
		t.Errorf("the mark is %q, want %s", cutMark.FindString(got.Text), want)
	}
}

// follow reads after each write, as a reader that keeps up does.
func follow(t rapid.TB, encoding text.Encoding, raw []byte, nextSize func() int) (read string, lossy bool) {
	b := newBuffer(&store{limit: KeptBytes}, nil)
	var all strings.Builder
	for at, ended := int64(0), false; !ended; {
		n := min(nextSize(), len(raw))
		_, _ = b.Write(raw[:n])
		raw, ended = raw[n:], n == len(raw)
		for more := true; more; {
			var p piece
			if p, more, _ = b.page(encoding, at, ended); len(p.text) > PageBytes || !utf8.ValidString(p.text) || more && p.to <= at {
				t.Fatalf("the page from %d to %d has %d bytes of text", at, p.to, len(p.text))
			}
			all.WriteString(p.text)
			at, lossy = p.to, lossy || p.lossy
		}
		if ended && at != b.total {
			t.Fatalf("reading ended at %d of %d", at, b.total)
		}
	}
	return all.String(), lossy
}

func TestPagesAddUpToTheOutput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := drawOutput(t, "a", "\n", "中", "許", colour)
		got, lossy := follow(t, o.encoding, o.raw, func() int { return rapid.SampledFrom([]int{1, 2, 3, 4097, 60_001}).Draw(t, "write") })
		if got != o.want || lossy {
			t.Fatalf("read %.40q (%d bytes, lossy %v), want %.40q (%d)", got, len(got), lossy, o.want, len(o.want))
		}
	})
}

func FuzzAnyBytesGiveBoundedText(f *testing.F) {
	names := []string{"", "utf-16le", "big5", "gb18030", "cp437"}
	for i := range names {
		f.Add([]byte("\xff\xfe\x1b[0\xa4\n\xd8"), uint16(5000), uint8(i))
		f.Add([]byte("\x80"), uint16(9000), uint8(i))
	}
	f.Fuzz(func(t *testing.T, unit []byte, times uint16, pick uint8) {
		raw := bytes.Repeat(unit, min(int(times), 1+3*chunkBytes/(1+len(unit))))
		encoding, _ := text.Lookup(names[int(pick)%len(names)])
		b := newBuffer(&store{limit: 2 * chunkBytes}, raw)
		for _, got := range []string{b.summary(encoding).Text, b.tail(encoding, PageBytes, true).last(PageBytes).text} {
			if len(got) > PageBytes || !utf8.ValidString(got) || strings.Contains(got, "\x1b") {
				t.Errorf("%d bytes of text: %.40q", len(got), got)
			}
		}
		follow(t, encoding, raw, func() int { return 1 + 257*int(pick) + len(raw)/8 })
	})
}

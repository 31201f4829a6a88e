package files

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// search finds text in a file's bytes. Text without CR matches either line end, and is replaced with the line end
// that the file has there. Text with CR is taken exactly, so that line ends can be edited too.
type search struct {
	form format
	// plain is the body, with CRLF as LF if either line end matches.
	body, plain      []byte
	old              []byte
	withLF, withCRLF []byte
}

// match is a part of the body, and what is to stand there.
type match struct {
	start, end  int
	replacement []byte
}

func newSearch(form format, body []byte, from, to string) (s search, err error) {
	s = search{form: form, body: body, plain: body}
	if s.old, err = form.Encode(from); err != nil {
		return s, err
	}
	if s.withLF, err = form.Encode(to); err != nil {
		return s, err
	}
	s.withCRLF = s.withLF
	if crlf := slices.Concat(form.cr, form.lf); !strings.Contains(from, "\r") && bytes.Contains(body, crlf) {
		s.plain = bytes.ReplaceAll(body, crlf, form.lf)
		s.withCRLF, err = form.Encode(strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(to))
	}
	return s, err
}

// matches yields the matches in order, if asked also those that overlap.
func (s search) matches(overlapping bool) iter.Seq[match] {
	return func(yield func(match) bool) {
		starts, ends := s.cursor(), s.cursor()
		for from, decoded := 0, 0; ; {
			i := bytes.Index(s.plain[from:], s.old)
			if i < 0 {
				return
			}
			start := from + i
			from = start + 1
			if !s.form.isUTF8() { // Elsewhere the bytes of old may begin inside a character.
				_, used, _ := s.form.Decode(s.plain[decoded:start], false)
				if decoded += used; decoded != start {
					continue
				}
			}
			if !overlapping {
				from = start + len(s.old)
			}
			m := match{start: starts.seek(start), end: ends.seek(start + len(s.old)), replacement: s.withLF}
			if starts.crlf {
				m.replacement = s.withCRLF
			}
			if !yield(m) {
				return
			}
		}
	}
}

// cursor moves forward through plain line by line, and keeps its place in the body.
type cursor struct {
	search
	// next is where the next line starts in plain. Dropped counts the bytes of CR before the current line.
	next, dropped int
	// crlf says how the current line ends. A last line with no end counts as the one before it.
	crlf bool
}

func (s search) cursor() *cursor { return &cursor{search: s} }

// seek returns the offset in the body of one in plain.
func (c *cursor) seek(offset int) int {
	for len(c.plain) < len(c.body) && c.next <= offset {
		if c.crlf {
			c.dropped += len(c.form.cr)
		}
		i := bytes.Index(c.plain[c.next:], c.form.lf)
		if i < 0 {
			c.next = len(c.plain) + 1
			break
		}
		c.crlf = bytes.HasPrefix(c.body[c.next+i+c.dropped:], c.form.cr)
		c.next += i + len(c.form.lf)
	}
	return offset + c.dropped
}

package files

import (
	"cmp"
	"context"
	"math"

	"deskhand/core/policy"
	"deskhand/core/text"
)

// PageBytes is the most of a file that one read returns.
const PageBytes = 48 << 10

// Read asks for a page of a file.
type Read struct {
	Path, Encoding string
	// Line is the first line, counted from 1, and Lines is how many. Zero leaves either open.
	Line, Lines int64
	// Offset is the byte to start at. With it, Line only tells which line that is.
	Offset int64
	DryRun bool
}

// Page is a part of a file.
type Page struct {
	Content   string `json:"content"`
	Size      int64  `json:"size"`
	Binary    bool   `json:"binary,omitzero"`
	Lossy     bool   `json:"lossy"`
	Truncated bool   `json:"truncated"`
	// NextLine is left out inside a line that is longer than a page, and where the line is not known.
	NextLine   int64 `json:"nextLine,omitzero"`
	NextOffset int64 `json:"nextOffset,omitzero"`
}

// PrepareRead checks a read, and returns the work.
func PrepareRead(folders policy.Folders, r Read) (func(context.Context) (Page, error), error) {
	encoding, err := text.Lookup(r.Encoding)
	if err != nil {
		return nil, err
	}
	place, err := folders.File(r.Path)
	if err != nil {
		return nil, err
	}
	if r.DryRun {
		f, err := openToRead(place)
		if err != nil {
			return nil, explain(r.Path, err)
		}
		_ = f.Close()
	}
	return func(ctx context.Context) (Page, error) {
		f, err := openToRead(place)
		if err != nil {
			return Page{}, explain(r.Path, err)
		}
		defer f.Close()
		page, err := r.page(ctx, f, encoding)
		return page, explain(r.Path, err)
	}, nil
}

func (r Read) page(ctx context.Context, f file, asked text.Encoding) (Page, error) {
	page := Page{Size: f.info.Size()}
	// The spare bytes allow for a byte order mark, and show whether more follows.
	const spare = 4
	// Files that the kernel makes up claim to be empty.
	buffer := make([]byte, min(cmp.Or(page.Size, PageBytes), PageBytes)+spare)
	b, err := f.readAt(buffer, 0)
	if err != nil {
		return Page{}, err
	}
	form := formatOf(b, asked)
	if page.Binary = form.binary; page.Binary {
		return page, nil
	}

	start, line := int64(len(form.mark)), r.Line
	if r.Offset > 0 {
		start = max(start, min(r.Offset, math.MaxInt64/2))
	} else {
		line = max(line, 1)
		if start, err = skipLines(ctx, f, form, start, line-1); err != nil {
			return Page{}, err
		}
	}
	if start > 0 {
		if b, err = f.readAt(buffer, start); err != nil {
			return Page{}, err
		}
	}
	atEnd := len(b) < len(buffer)
	if r.Offset > 0 && (form.isUTF8() || form.Wide()) { // In other encodings the start of a character can only be guessed.
		skip := form.Align(b, start)
		b, start = b[skip:], start+int64(skip)
	}

	size, lines, whole := r.cut(form, b, atEnd)
	var used int
	page.Content, used, page.Lossy = form.Decode(b[:size], whole)
	if page.Truncated = !atEnd || used < len(b); page.Truncated {
		page.NextOffset = start + int64(used)
		if whole && line > 0 {
			page.NextLine = line + lines
		}
	}
	return page, nil
}

// cut returns how much of b goes on the page, and how many lines that is. They are whole unless the first is too long.
func (r Read) cut(form format, b []byte, atEnd bool) (size int, lines int64, whole bool) {
	want := r.Lines
	if want == 0 {
		want = math.MaxInt64
	}
	window := b[:min(len(b), PageBytes)]
	size, lines = form.lines(window, want)
	switch {
	case lines == want || (atEnd && size == len(b)):
		return size, lines, true
	case lines == 0:
		return size, 0, false
	}
	size, _ = form.lines(window, lines)
	return size, lines, true
}

// skipLines returns the offset n lines on, or that of the file's end.
func skipLines(ctx context.Context, f file, form format, offset, n int64) (int64, error) {
	if n == 0 {
		return offset, nil
	}
	buffer := make([]byte, 128<<10)
	for n > 0 && ctx.Err() == nil {
		b, err := f.readAt(buffer, offset)
		if err != nil || len(b) == 0 {
			return offset, err
		}
		size, found := form.lines(b, n)
		offset, n = offset+int64(size), n-found
	}
	return offset, ctx.Err()
}

package jobs

import (
	"bytes"
	"fmt"

	"deskhand/core/text"
)

// PageBytes is the most text that one answer holds of one stream.
const PageBytes = 24 << 10

// piece is some of a stream, as text.
type piece struct {
	text string
	// from and to are the offsets of the bytes that it was made of.
	from, to int64
	lossy    bool
	// shortened says that the text of the whole view was too long.
	shortened bool
}

// view is a copy of some of a stream, which can be turned into text with no lock held.
type view struct {
	encoding text.Encoding
	bytes    []byte
	offset   int64
	// cut says that offset may fall inside a character, and atEnd that nothing will follow the bytes.
	cut, atEnd bool
}

// view copies up to n bytes from offset, or from the oldest byte that is still kept.
func (b *buffer) view(encoding text.Encoding, offset int64, n int, ended bool) view {
	encoding, mark := encoding.Marked(b.beginning(3))
	from := max(offset, b.start, int64(mark))
	v := view{encoding: encoding, bytes: b.bytes(from, n), offset: from, cut: from > max(offset, int64(mark))}
	v.atEnd = ended && from+int64(len(v.bytes)) == b.total
	return v
}

// first returns as much text from the start of the view as fits in limit bytes.
func (v view) first(limit int) piece {
	if v.cut {
		v.skip(v.encoding.Align(v.bytes, v.offset))
	}
	for shortened := false; ; shortened = true {
		decoded, used, lossy := v.encoding.Decode(v.bytes, v.atEnd)
		if open := text.OpenEscape(decoded); open != "" && !v.atEnd {
			// The rest of the sequence is yet to come, and would be left as litter without its start.
			if raw, err := v.encoding.Encode(open); err == nil && bytes.HasSuffix(v.bytes[:used], raw) {
				decoded, used = decoded[:len(decoded)-len(open)], used-len(raw)
			}
		}
		if decoded = text.StripEscapes(decoded); len(decoded) <= limit {
			return piece{text: decoded, from: v.offset, to: v.offset + int64(used), lossy: lossy, shortened: shortened}
		}
		v.bytes, v.atEnd = v.bytes[:len(v.bytes)*limit/len(decoded)], false
	}
}

// last returns as much text from the end of the view as fits in limit bytes.
func (v view) last(limit int) piece {
	for {
		// Where a line starts nearby, so does a character, and no escape sequence is cut.
		if i := bytes.IndexByte(v.bytes[:min(256, len(v.bytes)/2)], '\n'); v.cut && i >= 0 {
			v.skip(i + 1)
		}
		p := v.first(len(v.bytes)*3 + 3)
		if len(p.text) <= limit {
			return p
		}
		v.skip(len(v.bytes) - len(v.bytes)*limit/len(p.text))
		v.cut = true
	}
}

func (v *view) skip(n int) { v.bytes, v.offset = v.bytes[n:], v.offset+int64(n) }

// page returns the text from offset on. Bytes that are held back as the start of a character are not yet more to read.
func (b *buffer) page(encoding text.Encoding, offset int64, ended bool) (p piece, more bool, skipped int64) {
	b.store.mu.Lock()
	v, total := b.view(encoding, offset, PageBytes, ended), b.total
	b.store.mu.Unlock()
	if !ended && total == 1 && len(v.bytes) == 1 && v.bytes[0] >= 0xfe {
		return piece{}, false, 0 // It may be half of a byte order mark.
	}
	if p = v.first(PageBytes); v.cut {
		skipped = p.from - offset
	}
	return p, p.shortened || v.offset+int64(len(v.bytes)) < total, skipped
}

// tail views the last n bytes.
func (b *buffer) tail(encoding text.Encoding, n int, ended bool) view {
	v := b.view(encoding, max(b.total-int64(n), 0), n, ended)
	v.cut = v.cut || b.total > int64(n)
	return v
}

// Summary is a stream's start and end, within PageBytes.
type Summary struct {
	Text             string
	Bytes            int64
	Truncated, Lossy bool
}

func (b *buffer) summary(encoding text.Encoding) Summary {
	const half = PageBytes/2 - 64 // It leaves room for the mark.
	b.store.mu.Lock()
	total := b.total
	if total == 0 {
		b.store.mu.Unlock()
		return Summary{}
	}
	end := b.tail(encoding, PageBytes, true)
	_, mark := encoding.Marked(b.beginning(3))
	var start view
	if end.cut || total > half/3 {
		start = view{encoding: end.encoding, bytes: b.beginning(half)[mark:], offset: int64(mark)}
	}
	b.store.mu.Unlock()

	if !end.cut {
		if whole := end.first(PageBytes); whole.to == total {
			return Summary{Text: whole.text, Bytes: total, Lossy: whole.lossy}
		}
	}
	head := start.first(half)
	if overlap := max(head.to-end.offset, int64(len(end.bytes)-half)); overlap > 0 {
		end.skip(int(overlap))
	}
	end.cut = true
	tail := end.last(half)
	return Summary{
		Text:  fmt.Sprintf("%s\n[... %d bytes left out; shell.read pages through the output ...]\n%s", head.text, tail.from-head.to, tail.text),
		Bytes: total, Truncated: true, Lossy: head.lossy || tail.lossy,
	}
}

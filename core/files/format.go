package files

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"deskhand/core/action"
	"deskhand/core/text"
)

// sampleBytes is how much of its start decides a file's format.
const sampleBytes = 8 << 10

// format is how a file stores its text.
type format struct {
	text.Encoding
	// mark is the file's byte order mark, if it has one.
	mark   []byte
	binary bool
	// cr and lf are the bytes of those two characters.
	cr, lf []byte
}

// formatOf returns the format of a file that begins with start. Its byte order mark wins over the encoding that was asked for.
func formatOf(start []byte, asked text.Encoding) format {
	encoding, n := asked.Marked(start)
	f := format{Encoding: encoding, mark: start[:n]}
	f.binary = !f.Wide() && bytes.IndexByte(start[:min(len(start), sampleBytes)], 0) >= 0
	f.cr, _ = f.Encode("\r")
	f.lf, _ = f.Encode("\n")
	return f
}

func (f format) isUTF8() bool { return f.Encoding == text.Encoding{} }

// lines returns how many bytes of b its first n lines take, and how many lines that is. With fewer, it takes all of b.
func (f format) lines(b []byte, n int64) (size int, found int64) {
	if !f.Wide() {
		if found := int64(bytes.Count(b, f.lf)); found < n {
			return len(b), found
		}
	}
	for found < n {
		i := bytes.Index(b[size:], f.lf)
		switch {
		case i < 0:
			return len(b), found
		case (size+i)%len(f.lf) != 0: // The halves of two characters.
			size += i + 1
		default:
			size += i + len(f.lf)
			found++
		}
	}
	return size, found
}

// readAt returns as much of buffer as the file fills from that offset.
func (f file) readAt(buffer []byte, offset int64) ([]byte, error) {
	n, err := f.ReadAt(buffer, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffer[:n], err
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

func needsEncoding(path string) error {
	return action.Errorf(action.InvalidArguments, "%.300q is not UTF-8, so this change could garble it. "+
		"Pass its encoding, such as windows-1252, big5 or shift_jis.", path)
}

package files

import (
	"context"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"deskhand/core/action"
	"deskhand/core/policy"
	"deskhand/core/text"
)

// MaxEditBytes is the largest that a file may be before or after an edit.
const MaxEditBytes = 64 << 20

// Edit asks for Old to become New in a file: in the one place where it stands, or in All.
type Edit struct {
	Path, Encoding string
	Old, New       string
	All, DryRun    bool
}

// PrepareEdit checks an edit, and returns the work, which tells how many places it changed.
func PrepareEdit(folders policy.Folders, e Edit) (func(context.Context) (int, error), error) {
	encoding, err := text.Lookup(e.Encoding)
	if err != nil {
		return nil, err
	}
	if e.Old == "" {
		return nil, action.Errorf(action.InvalidArguments, "old is empty. Pass the text to replace, or use fs.write to make or add to a file.")
	}
	place, err := folders.FileToChange(e.Path)
	if err != nil {
		return nil, err
	}
	if e.DryRun {
		if err := e.check(place, encoding); err != nil {
			return nil, explain(e.Path, err)
		}
	}
	return func(ctx context.Context) (count int, err error) {
		err = change(ctx, place, false, func(s slot) error {
			f, err := s.open(os.O_RDWR)
			if err != nil {
				return err
			}
			defer f.Close()
			var edited []byte
			if edited, count, err = e.result(f, encoding); err != nil {
				return err
			}
			return s.replace(ctx, f, edited)
		})
		return count, explain(e.Path, err)
	}, nil
}

func (e Edit) check(place policy.Place, encoding text.Encoding) error {
	defer awaitTurn(place).Unlock()
	f, err := openFile(place, os.O_RDWR)
	if err != nil {
		return err
	}
	defer f.Close()
	_, _, err = e.result(f, encoding)
	return err
}

// result returns what the file should hold after the edit, and the number of replacements.
func (e Edit) result(f file, asked text.Encoding) ([]byte, int, error) {
	if f.info.Size() > MaxEditBytes {
		return nil, 0, e.tooLarge()
	}
	data, err := f.readAt(make([]byte, f.info.Size()), 0)
	if err != nil {
		return nil, 0, err
	}
	return e.apply(data, asked)
}

// apply works on bytes and never decodes and encodes the file, which would change what is not valid text.
func (e Edit) apply(data []byte, asked text.Encoding) ([]byte, int, error) {
	form := formatOf(data, asked)
	if form.binary {
		return nil, 0, action.Errorf(action.InvalidArguments,
			"%.300q is a binary file of %d bytes, and only text can be edited. If it is UTF-16, pass encoding utf-16le or utf-16be.", e.Path, len(data))
	}
	body := data[len(form.mark):]
	unknown := e.Encoding == "" && len(form.mark) == 0 && !utf8.Valid(body)
	if unknown && !isASCII(e.Old+e.New) {
		return nil, 0, needsEncoding(e.Path)
	}
	s, err := newSearch(form, body, e.Old, e.New)
	if err != nil {
		return nil, 0, err
	}

	edited := append(make([]byte, 0, len(data)+len(s.withCRLF)), form.mark...)
	count, copied, first := 0, 0, 0
	for m := range s.matches(!e.All) {
		if count++; count == 1 {
			first = m.start
		} else if !e.All {
			return nil, 0, e.ambiguous(form, body, first, m.start)
		}
		// In Big5, GBK and Shift JIS the second byte of a character may look like a letter.
		if unknown && m.start > 0 && body[m.start-1] >= utf8.RuneSelf && body[m.start] >= '@' {
			return nil, 0, needsEncoding(e.Path)
		}
		edited = append(append(edited, body[copied:m.start]...), m.replacement...)
		if copied = m.end; len(edited) > MaxEditBytes {
			break
		}
	}
	switch {
	case count == 0:
		return nil, 0, e.absent(form, body)
	case len(edited)+len(body)-copied > MaxEditBytes:
		return nil, 0, e.tooLarge()
	}
	return append(edited, body[copied:]...), count, nil
}

func (e Edit) tooLarge() error {
	return action.Errorf(action.InvalidArguments, "%.300q is, or would be, over the %d MiB that fs.edit handles. Change it with a program.", e.Path, MaxEditBytes>>20)
}

func (e Edit) ambiguous(form format, body []byte, first, second int) error {
	_, a := form.lines(body[:first], MaxEditBytes)
	_, b := form.lines(body[:second], MaxEditBytes)
	return action.Errorf(action.Ambiguous, "old stands more than once in %.300q, first on lines %d and %d, so nothing was changed. "+
		"Add text from around the one that you mean, or pass all: true.", e.Path, a+1, b+1)
}

// absent names the difference, where the file holds the text in a form that looks the same.
func (e Edit) absent(form format, body []byte) error {
	content, _, _ := form.Decode(body, true)
	squeeze := func(s string) string {
		var b strings.Builder
		for word := range strings.FieldsSeq(s) {
			b.WriteString(word)
		}
		return b.String()
	}
	near := ""
	if old := squeeze(e.Old); old != "" && strings.Contains(squeeze(content), old) {
		near = ", though it is there with other spaces, tabs or line ends"
	} else if strings.Contains(norm.NFC.String(content), norm.NFC.String(e.Old)) {
		near = ", though it is there with its accents in another Unicode form"
	}
	return action.Errorf(action.NotFound, "old is not in %.300q%s. Read the file, and copy the text exactly.", e.Path, near)
}

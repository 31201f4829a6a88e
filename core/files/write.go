package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"deskhand/core/action"
	"deskhand/core/policy"
	"deskhand/core/text"
)

// Mode says what a write does to a file that exists. Every mode makes one that does not.
type Mode string

// The modes. The empty one is Create.
const (
	Create    Mode = "create"
	Overwrite Mode = "overwrite"
	Append    Mode = "append"
)

// Write asks for Text to be stored in a file, in Encoding, or for Bytes to be stored as they are.
type Write struct {
	Path, Encoding string
	Mode           Mode
	Text           *string
	Bytes          []byte
	DryRun         bool
}

// PrepareWrite checks a write, and returns the work, which tells how many bytes it wrote.
func PrepareWrite(folders policy.Folders, w Write) (func(context.Context) (int, error), error) {
	encoding, err := text.Lookup(w.Encoding)
	if err != nil {
		return nil, err
	}
	place, err := folders.FileToChange(w.Path)
	if err != nil {
		return nil, err
	}
	if w.Path == "" || os.IsPathSeparator(w.Path[len(w.Path)-1]) {
		return nil, action.Errorf(action.InvalidArguments, "%.300q names a folder. Name a file in it: missing folders are made.", w.Path)
	}
	// Text that its encoding cannot hold must be refused before any folder is made for it.
	if w.DryRun || w.Encoding != "" {
		if err := w.check(place, encoding); err != nil {
			return nil, explain(w.Path, err)
		}
	}
	return func(ctx context.Context) (written int, err error) {
		err = change(ctx, place, true, func(s slot) error {
			written, err = w.store(ctx, s, encoding)
			return err
		})
		return written, explain(w.Path, err)
	}, nil
}

func (w Write) check(place policy.Place, encoding text.Encoding) error {
	defer awaitTurn(place).Unlock()
	var old *file
	if s, err := openSlot(place, false); err == nil {
		defer s.close()
		if old, err = w.existing(s); err != nil {
			return err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil {
		defer old.Close()
	}
	_, err := w.data(old, encoding)
	return err
}

func (w Write) store(ctx context.Context, s slot, encoding text.Encoding) (int, error) {
	old, err := w.existing(s)
	if err != nil {
		return 0, err
	}
	if old != nil {
		defer old.Close()
	}
	data, err := w.data(old, encoding)
	switch {
	case err != nil:
	case old == nil:
		err = s.create(data, nil)
	case w.Mode == Append:
		err = s.extend(*old, data)
	default:
		err = s.replace(ctx, *old, data)
	}
	return len(data), err
}

// existing opens the file that is in the slot, if any. It is opened for writing even if it will be replaced,
// so that a file which is marked read-only is refused.
func (w Write) existing(s slot) (*file, error) {
	flag := os.O_RDWR
	if w.Mode == Append {
		flag |= os.O_APPEND
	} else if w.Mode != Overwrite {
		if _, err := s.folder.Lstat(s.name); err == nil {
			return nil, fs.ErrExist
		}
	}
	old, err := s.open(flag)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil //nolint:nilnil // An empty slot is no error.
	}
	return &old, err
}

// data returns the bytes to write. A read does not show the agent a byte order mark, so the old file's is kept,
// unless the file is replaced in an encoding that the call names.
func (w Write) data(old *file, asked text.Encoding) ([]byte, error) {
	if w.Text == nil {
		return w.Bytes, nil
	}
	var start []byte
	if old != nil && (w.Mode == Append || w.Encoding == "") {
		var err error
		if start, err = old.readAt(make([]byte, sampleBytes), 0); err != nil {
			return nil, err
		}
	}
	const mark = "\ufeff"
	form, content := formatOf(start, asked), *w.Text
	if w.Mode == Append && len(start) > 0 {
		if _, _, lossy := form.Decode(start, len(start) < sampleBytes); lossy && w.Encoding == "" && !isASCII(content) {
			return nil, needsEncoding(w.Path)
		}
	} else if len(form.mark) > 0 || form.Wide() {
		content = mark + strings.TrimPrefix(content, mark)
	}
	return form.Encode(content)
}

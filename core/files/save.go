package files

import (
	"context"
	"crypto/rand"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"deskhand/core/action"
	"deskhand/core/policy"
)

// turns makes the changes of one file wait for each other. It belongs to the process, as the disk does.
var turns [64]sync.Mutex

// awaitTurn returns once no other call changes the file, and keeps it so until the turn is unlocked.
func awaitTurn(place policy.Place) *sync.Mutex {
	// The last name is the same by whichever mount, letter case or folder the file was reached.
	name := strings.ToLower(norm.NFC.String(filepath.Base(place.Rel)))
	turn := &turns[crc32.ChecksumIEEE([]byte(name))%uint32(len(turns))]
	turn.Lock()
	return turn
}

// change runs do on the place's slot, in its turn.
func change(ctx context.Context, place policy.Place, makeParents bool, do func(slot) error) error {
	defer awaitTurn(place).Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	s, err := openSlot(place, makeParents)
	if err != nil {
		return err
	}
	defer s.close()
	return do(s)
}

// create makes a file that holds all of data, or leaves none. If like is given, the file takes after it.
func (s slot) create(data []byte, like *file) error {
	var mode fs.FileMode = 0o666
	if like != nil {
		mode = 0o600
	}
	f, err := s.folder.OpenFile(s.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err == nil && like != nil {
		if err = inherit(f, *like); err == nil {
			err = f.Sync() // Or a crash could leave neither the old content nor the new.
		}
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = s.folder.Remove(s.name)
	}
	return err
}

// replace puts data in the place of old in one step, unless another program has changed that since it was opened.
func (s slot) replace(ctx context.Context, old file, data []byte) error {
	fresh := slot{s.folder, ".deskhand-" + rand.Text()}
	if err := fresh.create(data, &old); err != nil {
		return err
	}
	_ = old.Close() // Windows does not replace an open file.
	err := s.takeOver(ctx, fresh, old.info)
	// A reader, an indexer or a virus scanner may have it open for a moment.
	for pause := time.Millisecond; heldOpen(err) && pause < 2*time.Second; pause *= 2 {
		time.Sleep(pause)
		err = s.takeOver(ctx, fresh, old.info)
	}
	if err != nil {
		_ = s.folder.Remove(fresh.name)
	}
	return err
}

func (s slot) takeOver(ctx context.Context, fresh slot, old fs.FileInfo) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !s.stillHolds(old) {
		return errChanged
	}
	return s.folder.Rename(fresh.name, s.name)
}

func (s slot) stillHolds(old fs.FileInfo) bool {
	now, err := s.folder.Lstat(s.name)
	return err == nil && os.SameFile(now, old) && now.Size() == old.Size() && now.ModTime().Equal(old.ModTime())
}

// extend adds all of data to old, or none. It writes in place, since another program may hold the file open as its log.
func (s slot) extend(old file, data []byte) error {
	n, err := old.Write(data)
	if err == nil {
		return old.Close()
	}
	if n > 0 && s.takeBack(old.info, int64(n)) != nil {
		return action.Errorf(action.Failed, "only %d of %d bytes were added: %v. Read the file's end before you try again.", n, len(data), errors.Unwrap(err))
	}
	return err
}

// takeBack removes the n bytes that were added to old, unless another program has added more.
func (s slot) takeBack(old fs.FileInfo, n int64) error {
	f, err := s.open(os.O_WRONLY) // Windows does not shorten a file that was opened for appending.
	if err != nil {
		return err
	}
	defer f.Close()
	if !os.SameFile(f.info, old) || f.info.Size() != old.Size()+n {
		return errChanged
	}
	return f.Truncate(old.Size())
}

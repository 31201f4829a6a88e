package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/moby/sys/atomicwriter"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is the settings file, and the settings that are in force. Those differ only while a change could not be saved.
type File struct {
	path    string
	current atomic.Pointer[Settings]

	saving sync.Mutex
	// known is what the file held when it was last read or written.
	known []byte
	// failed says that the last Save did.
	failed bool
}

// Open reads the file, or creates it with the defaults. One that is damaged or too new is left untouched.
func Open(path string) (*File, error) {
	data, err := os.ReadFile(path)
	file := &File{path: path, known: data}
	if errors.Is(err, fs.ErrNotExist) {
		file.Apply(Default())
		_, err = file.Save(Default())
		return file, err
	}
	if err != nil {
		return nil, fmt.Errorf("the settings cannot be read: %w. Make that file readable", err)
	}
	s, err := parse(data)
	if s.Version > Version {
		return nil, fmt.Errorf("%s is from a newer Deskhand (format %d; this one reads %d), and was left untouched. Upgrade Deskhand, or move the file away to start with no agents",
			path, s.Version, Version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, and was left untouched: %s. Mend it, or move it away to start with no agents", path, strings.TrimSuffix(err.Error(), "."))
	}
	file.Apply(s)
	return file, nil
}

// Current returns the settings that are in force.
func (f *File) Current() Settings { return *f.current.Load() }

// Apply puts settings in force, without saving them.
func (f *File) Apply(s Settings) { f.current.Store(&s) }

// parse refuses a name that it does not know, since a misspelt limit must not read as no limit.
func parse(data []byte) (Settings, error) {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // What is not text fails below, with its line.
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header, json.MatchCaseInsensitiveNames(true)); err != nil {
		return Settings{}, located(data, err)
	}
	if header.Version != Version {
		return Settings{Version: header.Version}, fmt.Errorf(`it lacks "version": %d`, Version)
	}
	s := Default()
	if err := json.Unmarshal(data, &s, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)); err != nil {
		return Settings{}, located(data, err)
	}
	return s.normal()
}

// located names the line of an error, in the terms of the file and not of Go.
func located(data []byte, err error) error {
	var offset int64
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = syntax.ByteOffset, syntax.Err
	} else if meaning, ok := errors.AsType[*json.SemanticError](err); ok {
		if err = meaning.Err; err == nil || errors.Is(err, strconv.ErrSyntax) {
			err = errors.New("the value must be " + kindOf(meaning.GoType))
		}
		offset, err = meaning.ByteOffset, fmt.Errorf("%q: %w", meaning.JSONPointer, err)
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")), err)
}

func kindOf(t reflect.Type) string {
	switch {
	case t == nil:
		return "of another kind"
	case t.Kind() == reflect.String:
		return "text in double quotes"
	case t.Kind() == reflect.Int:
		return "a whole number, with no point or quotes"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice:
		return "a list in [ ]"
	}
	return "an object in { }"
}

// Save replaces the file atomically. If someone edited it meanwhile, their version is kept beside it, and the note says so.
func (f *File) Save(s Settings) (note string, err error) {
	f.saving.Lock()
	defer f.saving.Unlock()
	note, err = f.write(s)
	f.failed = err != nil
	return note, err
}

// Close tries once more to save what is in force, if the last Save failed, so that a restart does not undo a pause or a revocation.
func (f *File) Close() error {
	f.saving.Lock()
	defer f.saving.Unlock()
	if !f.failed {
		return nil
	}
	_, err := f.write(f.Current())
	return err
}

func (f *File) write(s Settings) (note string, err error) {
	data, err := json.Marshal(s, jsontext.WithIndent("  "))
	if err != nil {
		return "", err
	}
	data = append(data, '\n')
	if found, err := os.ReadFile(f.path); err == nil && !bytes.Equal(found, f.known) {
		aside := f.path + ".edited"
		if err := writePrivate(aside, found); err != nil {
			return "", err
		}
		note = fmt.Sprintf("%s was edited while Deskhand ran. That version did not apply, and is now %s. Quit Deskhand before you edit the file.", f.path, aside)
	}
	if err := writePrivate(f.path, data); err != nil {
		return "", err
	}
	f.known = data
	return note, nil
}

// writePrivate replaces a file atomically, through a link if it is one, but not if its owner made it read-only.
func writePrivate(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	if info, err := os.Stat(target); err == nil && info.Mode()&0o200 == 0 {
		return fmt.Errorf("%s is read-only. Make it writable", path)
	}
	if err := atomicwriter.WriteFile(target, data, 0o600); err != nil {
		return fmt.Errorf("%s cannot be written: %w. Free some space, or make its folder writable", path, err)
	}
	return nil
}

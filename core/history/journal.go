package history

import (
	"bytes"
	"io"
	"os"

	"github.com/go-json-experiment/json"

	"deskhand/core/api"
)

// JournalSuffix follows the database's path in that of its journal.
const JournalSuffix = "-recent"

// An entry is a new line of the history, or the outcome of an earlier one.
type entry struct {
	api.Call
	IsOutcome bool `json:"isOutcome,omitzero"`
}

// A journal holds the entries that the database has yet to take, as JSON Lines. Appending one outlasts a crash
// just as a commit does, in a fraction of the time.
type journal struct {
	file    *os.File
	size    int64
	entries []entry
}

// openJournal finds the entries that a crash left. A line that does not parse was cut short, so nothing relied on it.
func openJournal(path string) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	j := &journal{file: file, size: int64(len(data))}
	for line := range bytes.Lines(data) {
		var e entry
		if json.Unmarshal(line, &e, api.Lenient()) == nil && e.ID > 0 && line[len(line)-1] == '\n' {
			j.entries = append(j.entries, e)
		}
	}
	return j, nil
}

// write appends all of the entry to the file, or none.
func (j *journal) write(e *entry) error {
	line, err := json.Marshal(e, api.Lenient())
	if err != nil {
		return err
	}
	if _, err := j.file.WriteAt(append(line, '\n'), j.size); err != nil {
		_ = j.file.Truncate(j.size) // Failing that, the part has no line end, and the next write goes over it.
		return err
	}
	j.size += int64(len(line)) + 1
	return nil
}

func (j *journal) empty() error {
	if err := j.file.Truncate(0); err != nil {
		return err
	}
	clear(j.entries)
	j.size, j.entries = 0, j.entries[:0]
	return nil
}

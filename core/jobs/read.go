package jobs

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/text"
)

// Cursor is a place in a job's standard output and standard error.
type Cursor [2]int64

func (c Cursor) String() string { return fmt.Sprintf("%d:%d", c[0], c[1]) }

// ParseCursor reads what Cursor.String wrote for this job. No text means the start.
func (j *Job) ParseCursor(s string) (Cursor, error) {
	var c Cursor
	if s == "" {
		return c, nil
	}
	j.table.store.mu.Lock()
	defer j.table.store.mu.Unlock()
	_, _ = fmt.Sscanf(s, "%d:%d", &c[0], &c[1]) // What it misreads does not come back the same.
	if c.String() != s || min(c[0], c[1]) < 0 || c[0] > j.stdout.total || c[1] > j.stderr.total {
		return c, action.Errorf(action.InvalidArguments, "%.100q is not a cursor of job %s. Pass the one that shell.read returned, or none to read from the start.", s, j.id)
	}
	return c, nil
}

// Reading says what to read, and what to wait for first: by default, any output after From.
// The wait always ends with the command.
type Reading struct {
	From Cursor
	// Encoding is the job's own if nil.
	Encoding  *text.Encoding
	Wait      time.Duration
	Until     string
	UntilExit bool
}

// Page is the next part of each stream.
type Page struct {
	End
	Stdout, Stderr string
	Next           Cursor
	// Skipped counts the bytes after the cursor that are no longer kept.
	Skipped int64
	// More says that there is output after Next already, and Found that the text waited for has appeared.
	Lossy, More, Found bool
}

// Read waits as asked, and returns a page.
func (j *Job) Read(ctx context.Context, r Reading) (Page, error) {
	encoding := *cmp.Or(r.Encoding, &j.encoding)
	timeUp := time.NewTimer(r.Wait)
	defer timeUp.Stop()
	search := search{wanted: r.Until, at: r.From}
	for waiting := r.Wait > 0; ; {
		news := j.nextNews()
		end := j.End()
		found := r.Until != "" && search.advance(j, encoding)
		done := !waiting || found || end.State != api.JobRunning
		if done || (r.Until == "" && !r.UntilExit) {
			if page := j.page(r.From, encoding); done || page.Stdout != "" || page.Stderr != "" || page.More {
				page.Found = found
				return page, nil
			}
		}
		select {
		case <-news:
		case <-timeUp.C:
			waiting = false
		case <-ctx.Done():
			return Page{}, ctx.Err()
		}
	}
}

func (j *Job) nextNews() <-chan struct{} {
	j.table.store.mu.Lock()
	defer j.table.store.mu.Unlock()
	if j.news == nil {
		j.news = make(chan struct{})
	}
	return j.news
}

func (j *Job) page(from Cursor, encoding text.Encoding) Page {
	page := Page{End: j.End()} // Taken first, so that a page that says "exited" has seen all the output.
	ended := j.gone()          // Until then a leftover may finish a character.
	texts := [2]*string{&page.Stdout, &page.Stderr}
	for i, b := range [2]*buffer{&j.stdout, &j.stderr} {
		p, more, skipped := b.page(encoding, from[i], ended)
		*texts[i], page.Next[i] = p.text, p.to
		page.Lossy, page.More, page.Skipped = page.Lossy || p.lossy, page.More || more, page.Skipped+skipped
	}
	return page
}

// search looks for a text in both streams, and reads each byte once.
type search struct {
	wanted string
	at     Cursor
	// carried is the end of what was read, in which a match may have begun.
	carried [2]string
}

func (s *search) advance(j *Job, encoding text.Encoding) bool {
	// One round is bounded, so that a command that writes without pause cannot keep the caller from its deadline.
	for range 4 * StreamBytes / PageBytes {
		page := j.page(s.at, encoding)
		s.at = page.Next
		for i, fresh := range [2]string{page.Stdout, page.Stderr} {
			seen := s.carried[i] + fresh
			if strings.Contains(seen, s.wanted) {
				return true
			}
			s.carried[i] = seen[max(0, len(seen)-len(s.wanted)):]
		}
		if !page.More {
			break
		}
	}
	return false
}

// Tail returns the end of the output.
func (j *Job) Tail() api.Output {
	ended := j.gone()
	j.table.store.mu.Lock()
	stdout, stderr := j.stdout.tail(j.encoding, PageBytes, ended), j.stderr.tail(j.encoding, PageBytes, ended)
	j.table.store.mu.Unlock()
	return api.Output{Stdout: stdout.last(PageBytes).text, Stderr: stderr.last(PageBytes).text}
}

// Stdout returns the whole standard output of an agent's finished command, byte for byte.
func (t *Table) Stdout(agent, id string) ([]byte, error) {
	j, err := t.Find(agent, id)
	if err != nil {
		return nil, err
	}
	switch state := j.End().State; state {
	case api.JobExited:
	case api.JobRunning:
		return nil, action.Errorf(action.Conflict, "job %s is still running, so its output is not whole. Wait for its exit with shell.read.", id)
	default:
		return nil, action.Errorf(action.Conflict, "job %s was cut short (%s), so its output is not whole. Run it again, to its end.", id, state)
	}
	t.store.mu.Lock()
	defer t.store.mu.Unlock()
	if j.stdout.start > 0 {
		return nil, action.Errorf(action.Conflict, "the output of job %s is no longer whole: at most the newest %d MiB is kept. Have the program write the file itself.", id, StreamBytes>>20)
	}
	return j.stdout.bytes(0, int(j.stdout.total)), nil
}

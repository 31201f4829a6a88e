package jobs

import (
	"slices"
	"sync"
)

const (
	chunkBytes = 32 << 10
	// StreamBytes is how much of the end of each stream is kept.
	StreamBytes = 8 << 20
	// KeptBytes is shared by all kept output.
	KeptBytes = 64 << 20
)

// store is the memory that all output shares. Its lock guards every buffer.
type store struct {
	mu    sync.Mutex
	limit int
	used  int
	// holders are the buffers that have chunks, oldest first.
	holders []*buffer
	spare   sync.Pool
}

// buffer keeps the start and the newest part of one stream.
type buffer struct {
	store *store
	// wrote is called after each write, with the store locked.
	wrote func()
	// chunks hold the bytes from start to total. All but the last are full.
	chunks       [][]byte
	start, total int64
	// head is the start of the stream, once its first chunk has gone.
	head     []byte
	finished bool
}

// Write never blocks on a reader and never fails, so a command is never held up by its own output.
func (b *buffer) Write(p []byte) (int, error) {
	s := b.store
	s.mu.Lock()
	defer s.mu.Unlock()
	for rest := p; len(rest) > 0; {
		rest = rest[b.fill(rest):]
		if b.total-b.start >= StreamBytes+chunkBytes {
			b.dropOldest()
		}
	}
	s.makeRoom()
	b.wrote()
	return len(p), nil
}

// fill puts as much of p as fits into the last chunk, and returns how much that was.
func (b *buffer) fill(p []byte) int {
	s := b.store
	if len(b.chunks) == 0 {
		s.holders = append(s.holders, b)
		b.chunks = append(b.chunks, nil) // Most output is short, so the first chunk grows as needed.
	} else if len(b.chunks[len(b.chunks)-1]) == chunkBytes {
		chunk, ok := s.spare.Get().(*[chunkBytes]byte)
		if !ok {
			chunk = new([chunkBytes]byte)
		}
		b.chunks = append(b.chunks, chunk[:0])
	}
	last := &b.chunks[len(b.chunks)-1]
	n := min(len(p), chunkBytes-len(*last))
	*last = append(*last, p[:n]...)
	b.total += int64(n)
	s.used += n
	return n
}

func (b *buffer) dropOldest() {
	s, chunk := b.store, b.chunks[0]
	if b.start == 0 {
		b.head = slices.Clone(chunk[:min(len(chunk), PageBytes/2)])
	}
	b.chunks[0], b.chunks = nil, b.chunks[1:]
	b.start += int64(len(chunk))
	s.used -= len(chunk)
	if cap(chunk) >= chunkBytes {
		s.spare.Put((*[chunkBytes]byte)(chunk[:chunkBytes]))
	}
	if len(b.chunks) == 0 {
		i := slices.Index(s.holders, b)
		s.holders = slices.Delete(s.holders, i, i+1)
	}
}

// makeRoom drops finished output first, and then the oldest bytes of the largest buffer.
// A running command keeps its last two chunks, from which its answer is made.
func (s *store) makeRoom() {
	for s.used > s.limit {
		var victim *buffer
		if i := slices.IndexFunc(s.holders, func(b *buffer) bool { return b.finished }); i >= 0 {
			victim = s.holders[i]
		} else if victim = slices.MaxFunc(s.holders, func(a, b *buffer) int { return len(a.chunks) - len(b.chunks) }); len(victim.chunks) <= 2 {
			return
		}
		victim.dropOldest()
	}
}

// release gives up all that the buffer keeps.
func (b *buffer) release() {
	for len(b.chunks) > 0 {
		b.dropOldest()
	}
}

// bytes copies up to n kept bytes from offset, which is not before start.
func (b *buffer) bytes(offset int64, n int) []byte {
	out := make([]byte, 0, min(int64(n), b.total-offset))
	for at := int(offset - b.start); len(out) < cap(out); {
		part := b.chunks[at/chunkBytes][at%chunkBytes:]
		part = part[:min(len(part), cap(out)-len(out))]
		out, at = append(out, part...), at+len(part)
	}
	return out
}

// beginning returns up to n bytes of the start of the stream.
func (b *buffer) beginning(n int) []byte {
	if b.start == 0 {
		return b.bytes(0, n)
	}
	return b.head[:min(n, len(b.head))]
}

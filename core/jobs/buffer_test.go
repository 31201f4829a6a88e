package jobs

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func newBuffer(s *store, content []byte) *buffer {
	b := &buffer{store: s, wrote: func() {}}
	_, _ = b.Write(content)
	return b
}

// stream returns n bytes from offset of a stream whose period fits no chunk.
func stream(offset int64, n int) []byte {
	period := make([]byte, 251)
	for i := range period {
		period[i] = byte((offset + int64(i)) % 251)
	}
	return bytes.Repeat(period, n/251+1)[:n]
}

func TestBuffersKeepTheirStartAndTheirNewestBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &store{limit: 8 * chunkBytes}
		all := []*buffer{newBuffer(s, nil), newBuffer(s, nil), newBuffer(s, nil)}
		for range 20 {
			b := all[rapid.IntRange(0, 2).Draw(t, "buffer")]
			b.finished = b.finished || rapid.IntRange(0, 9).Draw(t, "finish") == 9
			_, _ = b.Write(stream(b.total, rapid.SampledFrom([]int{0, 1, 700, chunkBytes - 1, chunkBytes, 3*chunkBytes + 5}).Draw(t, "size")))
			used := 0
			for _, b := range all {
				kept, start := b.bytes(b.start, KeptBytes), b.beginning(100)
				used += len(kept)
				if !bytes.Equal(kept, stream(b.start, int(b.total-b.start))) || !bytes.Equal(start, stream(0, len(start))) {
					t.Fatalf("wrong bytes between %d and %d", b.start, b.total)
				}
				if !b.finished && (len(kept) < int(min(b.total, PageBytes)) || len(start) < int(min(b.total, 100))) {
					t.Fatalf("a running command keeps only %d and %d of %d bytes", len(start), len(kept), b.total)
				}
			}
			if used != s.used || used > s.limit {
				t.Fatalf("%d bytes are kept, and %d counted", used, s.used)
			}
		}
		for _, b := range all {
			b.release()
		}
		if s.used != 0 || len(s.holders) != 0 {
			t.Fatalf("%d bytes in %d buffers are left", s.used, len(s.holders))
		}
	})
}

func TestFinishedOutputGoesFirstAndThenTheLargest(t *testing.T) {
	s := &store{limit: 12 * chunkBytes}
	small, large, finished := newBuffer(s, stream(0, 3*chunkBytes)), newBuffer(s, stream(0, 7*chunkBytes)), newBuffer(s, stream(0, 2*chunkBytes))
	finished.finished = true
	newBuffer(s, stream(0, 2*chunkBytes))
	if finished.start != finished.total || large.start != 0 {
		t.Errorf("the finished one lost %d bytes, and the largest %d", finished.start, large.start)
	}
	newBuffer(s, stream(0, 2*chunkBytes))
	if small.start != 0 || large.start != 2*chunkBytes {
		t.Errorf("the small one lost %d bytes, and the largest %d", small.start, large.start)
	}
}

func TestOneStreamIsBounded(t *testing.T) {
	b := newBuffer(&store{limit: KeptBytes}, stream(0, StreamBytes+10*chunkBytes+7))
	if kept := b.total - b.start; kept != StreamBytes+7 {
		t.Errorf("%d bytes are kept", kept)
	}
}

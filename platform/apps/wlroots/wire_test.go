package wlroots

import (
	"bytes"
	"io"
	"net"
	"testing"

	"pgregory.net/rapid"
)

func TestMessagesSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		object, opcode := rapid.Uint32().Draw(t, "object"), rapid.Uint16().Draw(t, "opcode")
		text, word := rapid.StringN(0, 500, -1).Draw(t, "text"), rapid.Uint32().Draw(t, "word")
		encoded := request(object, opcode).withText(text).withWord(word).encode()

		m, err := readMessage(bytes.NewReader(encoded))
		if err != nil || m.object != object || m.opcode != opcode || m.text() != text || m.word() != word || m.short {
			t.Fatalf("read back %+v, %v", m, err)
		}
		if m.word(); !m.short {
			t.Fatal("an argument past the end went unnoticed")
		}
		if _, err := readMessage(bytes.NewReader(encoded[:rapid.IntRange(0, len(encoded)-1).Draw(t, "cut")])); err == nil {
			t.Fatal("a part of a message passed for a whole one")
		}
	})
}

// FuzzEvents plays any bytes as a compositor's events. The connection must end with a reason, and not panic or hang.
func FuzzEvents(f *testing.F) {
	const registry, manager, window = 2, 3, 0xff000000
	f.Add(bytes.Join([][]byte{
		request(registry, registryGlobal).withWord(1).withText(managerInterface).withWord(3).encode(),
		request(manager, managerToplevel).withWord(window).encode(),
		request(window, toplevelTitle).withText("a title").encode(),
		request(window, toplevelState).withWord(wordSize).withWord(stateActivated).encode(),
		request(window, toplevelDone).encode(),
		request(window, toplevelClosed).encode(),
	}, nil))
	f.Add(request(displayObject, displayError).withWord(1).withWord(2).withWord(1 << 31).encode())
	f.Fuzz(func(t *testing.T, events []byte) {
		ours, theirs := net.Pipe()
		w := newWindows(newConnection(ours), "")
		w.mu.Lock()
		w.create(w.onRegistry)
		w.mu.Unlock()
		go func() { _, _ = io.Copy(io.Discard, theirs) }()
		_, _ = theirs.Write(events) // The connection hangs up on a malformed message.
		_ = theirs.Close()
		<-w.ended
		if list, err := w.List(t.Context()); err == nil {
			t.Errorf("a connection that has ended listed %v", list)
		}
	})
}

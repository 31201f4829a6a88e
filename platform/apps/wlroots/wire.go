package wlroots

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// A Wayland message is an object's id, its own size and an opcode, and then arguments, all in 32-bit words of the host's order.
const (
	wordSize   = 4
	headerSize = 2 * wordSize
)

var errMalformed = errors.New("the compositor sent a malformed message")

type message struct {
	object uint32
	opcode uint16
	args   []byte
	// short is set once an argument was read that the message does not hold.
	short bool
}

func readMessage(r io.Reader) (*message, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	sizeAndOpcode := binary.NativeEndian.Uint32(header[wordSize:])
	size := int(sizeAndOpcode >> 16)
	if size < headerSize || size%wordSize != 0 {
		return nil, errMalformed
	}
	m := &message{object: binary.NativeEndian.Uint32(header[:]), opcode: uint16(sizeAndOpcode), args: make([]byte, size-headerSize)}
	_, err := io.ReadFull(r, m.args)
	return m, err
}

func (m *message) word() uint32 {
	if len(m.args) < wordSize {
		m.short = true
		return 0
	}
	word := binary.NativeEndian.Uint32(m.args)
	m.args = m.args[wordSize:]
	return word
}

func (m *message) array() []byte {
	size := m.word()
	if uint64(size) > uint64(len(m.args)) {
		m.short = true
		return nil
	}
	array := m.args[:size]
	m.args = m.args[padded(int(size)):]
	return array
}

func (m *message) text() string { return string(bytes.TrimSuffix(m.array(), []byte{0})) }

func request(object uint32, opcode uint16) *message { return &message{object: object, opcode: opcode} }

func (m *message) withWord(word uint32) *message {
	m.args = binary.NativeEndian.AppendUint32(m.args, word)
	return m
}

func (m *message) withText(text string) *message {
	array := make([]byte, padded(len(text)+1))
	copy(array, text)
	m.args = append(m.withWord(uint32(len(text)+1)).args, array...)
	return m
}

func (m *message) encode() []byte {
	header := new(message).withWord(m.object).withWord(uint32(headerSize+len(m.args))<<16 | uint32(m.opcode))
	return append(header.args, m.args...)
}

func padded(size int) int { return (size + wordSize - 1) &^ (wordSize - 1) }

package proc

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"
	"strings"
)

// A request asks an idle keeper to start a command. No string in it holds a NUL.
type request struct {
	path, dir string
	argv      []string
	stdin     bool
	// sameEnv stands for the environment of the request before, and env is then not sent.
	sameEnv bool
	env     []string
}

// A request is sent as its size, its flags and the length of argv, followed by its strings with NULs between them.
const requestHeader = 12

const (
	flagStdin = 1 << iota
	flagSameEnv
)

func (r request) encode() []byte {
	var flags uint32
	if r.stdin {
		flags |= flagStdin
	}
	if r.sameEnv {
		flags |= flagSameEnv
		r.env = nil
	}
	text := strings.Join(slices.Concat([]string{r.path, r.dir}, r.argv, r.env), "\x00")
	b := make([]byte, 0, requestHeader+len(text))
	b = binary.NativeEndian.AppendUint32(b, uint32(len(text)))
	b = binary.NativeEndian.AppendUint32(b, flags)
	b = binary.NativeEndian.AppendUint32(b, uint32(len(r.argv)))
	return append(b, text...)
}

// readNext replaces r with the request that follows it.
func (r *request) readNext(from *bufio.Reader) error {
	var header [requestHeader]byte
	if _, err := io.ReadFull(from, header[:]); err != nil {
		return err
	}
	text := make([]byte, binary.NativeEndian.Uint32(header[0:]))
	if _, err := io.ReadFull(from, text); err != nil {
		return err
	}
	flags := binary.NativeEndian.Uint32(header[4:])
	argvEnd := 2 + binary.NativeEndian.Uint32(header[8:])
	fields := strings.Split(string(text), "\x00")
	r.path, r.dir, r.argv = fields[0], fields[1], fields[2:argvEnd]
	r.stdin, r.sameEnv = flags&flagStdin != 0, flags&flagSameEnv != 0
	if !r.sameEnv {
		r.env = fields[argvEnd:]
	}
	return nil
}

// A report is a keeper's word to the engine. A request is answered by refused, or by started and later exited.
// If anything was left at that point, emptied follows, and the keeper exits.
type report struct {
	kind reportKind
	// value is the error number, the process id or the exit status.
	value uint32
	// left counts the descendants that outlived the command.
	left uint32
}

type reportKind uint32

const (
	refused reportKind = iota
	started
	exited
	emptied
)

const reportSize = 12

func (r report) encode() []byte {
	b := make([]byte, reportSize)
	binary.NativeEndian.PutUint32(b[0:], uint32(r.kind))
	binary.NativeEndian.PutUint32(b[4:], r.value)
	binary.NativeEndian.PutUint32(b[8:], r.left)
	return b
}

func decodeReport(b [reportSize]byte) report {
	return report{
		kind:  reportKind(binary.NativeEndian.Uint32(b[0:])),
		value: binary.NativeEndian.Uint32(b[4:]),
		left:  binary.NativeEndian.Uint32(b[8:]),
	}
}

package x11

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"

	"deskhand/platform/proc"
)

// socket carries xgb's bytes. It adds what xgb lacks: the owner's environment in place of this process's,
// a way to give up, and one system call for a batch of requests in place of one each.
type socket struct {
	net.Conn
	reader *bufio.Reader
	broken atomic.Bool

	mu sync.Mutex
	// greeting replaces the first write, which is xgb's own.
	greeting []byte
	holding  bool
	held     []byte
}

// display is a value of DISPLAY, taken apart.
type display struct {
	host   string
	number string
	screen int
}

func parseDisplay(text string) (display, error) {
	parts := regexp.MustCompile(`^(?:tcp/|unix/)?\[?(?:unix|(.*?))\]?:(\d{1,5})(?:\.(\d{1,3}))?$`).FindStringSubmatch(text)
	if parts == nil {
		return display{}, errors.New("it is not of the form HOST:NUMBER")
	}
	screen, _ := strconv.Atoi(parts[3])
	return display{host: parts[1], number: parts[2], screen: screen}, nil
}

func dial(ctx context.Context, d display, env []string) (*socket, error) {
	var dialer net.Dialer
	network, address := "unix", "/tmp/.X11-unix/X"+d.number
	if d.host != "" {
		number, _ := strconv.Atoi(d.number)
		network, address = "tcp", net.JoinHostPort(d.host, strconv.Itoa(6000+number))
	}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	host := d.host
	if host == "" || host == "localhost" {
		host, _ = os.Hostname()
	}
	// With no such file the server may still admit us, as a local user.
	authority, _ := os.ReadFile(cmp.Or(proc.Getenv(env, "XAUTHORITY"), filepath.Join(proc.Getenv(env, "HOME"), ".Xauthority")))
	return &socket{Conn: conn, reader: bufio.NewReaderSize(conn, 16<<10), greeting: greeting(findCookie(authority, host, d.number))}, nil
}

const cookieProtocol = "MIT-MAGIC-COOKIE-1"

// findCookie returns a display's cookie from an Xauthority file. Each record there is a family and four counted strings.
func findCookie(file []byte, host, number string) []byte {
	const anyFamily, cookieSize = 0xFFFF, 16
	for len(file) >= 2 {
		family := binary.BigEndian.Uint16(file)
		file = file[2:]
		var fields [4]string
		for i := range fields {
			if len(file) < 2 {
				return nil
			}
			end := 2 + int(binary.BigEndian.Uint16(file))
			if len(file) < end {
				return nil
			}
			fields[i], file = string(file[2:end]), file[end:]
		}
		address, recorded, protocol, cookie := fields[0], fields[1], fields[2], fields[3]
		if (family == anyFamily || address == host) && (recorded == "" || recorded == number) && protocol == cookieProtocol && len(cookie) == cookieSize {
			return []byte(cookie)
		}
	}
	return nil
}

// greeting is the request that opens a connection: little-endian, protocol 11.0, and the cookie if there is one.
func greeting(cookie []byte) []byte {
	request := []byte{'l', 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	if cookie == nil {
		return request
	}
	binary.LittleEndian.PutUint16(request[6:], uint16(len(cookieProtocol)))
	binary.LittleEndian.PutUint16(request[8:], uint16(len(cookie)))
	return bytes.Join([][]byte{request, []byte(cookieProtocol + "\x00\x00"), cookie}, nil)
}

func (s *socket) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	if err != nil {
		s.broken.Store(true)
	}
	return n, err
}

func (s *socket) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.greeting != nil {
		s.held, s.greeting = s.greeting, nil
	} else {
		s.held = append(s.held, p...)
	}
	if s.holding {
		return len(p), nil
	}
	return len(p), s.flush()
}

// batch sends together all the requests that queue makes. It must wait for no reply,
// and make fewer than the thousand requests at which xgb waits for one by itself.
func (s *socket) batch(queue func()) {
	s.mu.Lock()
	s.holding = true
	s.mu.Unlock()
	queue()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holding = false
	_ = s.flush() // A failure closes the socket, which fails every reply.
}

func (s *socket) flush() error {
	_, err := s.Conn.Write(s.held)
	s.held = s.held[:0]
	if err != nil {
		s.broken.Store(true)
		_ = s.Close()
	}
	return err
}

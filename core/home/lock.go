package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
)

// Two locks are needed. The first keeps a second engine out from the start. The second is held only while
// the endpoint file is this engine's own, and is the one that clients probe.
const (
	engineLock   = "engine.lock"
	endpointLock = "endpoint.lock"
	endpointFile = "endpoint.json"
)

var (
	// ErrInUse says that another engine has the data folder.
	ErrInUse = errors.New("an engine is already running on this data folder. See it with `deskhand status`, or end it with `deskhand quit`")
	// ErrNotRunning says that no engine is serving from the data folder.
	ErrNotRunning = errors.New("the Deskhand app is not running. Start `deskhand-tray`, or `deskhand serve` where there is no desktop")
)

// Endpoint tells where an engine answers.
type Endpoint struct {
	URL string `json:"url"`
	PID int    `json:"pid"`
}

// Claim is an engine's hold on its data folder.
type Claim struct {
	dir              Dir
	engine, endpoint *flock.Flock
}

// Claim creates the folder if need be, makes it private, and takes it for this process.
func (d Dir) Claim() (*Claim, error) {
	c := &Claim{dir: d, engine: flock.New(d.File(engineLock)), endpoint: flock.New(d.File(endpointLock))}
	locked, err := false, makePrivate(string(d))
	if err == nil {
		locked, err = c.engine.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("the data folder cannot be used: %w. Make it yours and writable, or set %s to another", err, Variable)
	}
	if !locked {
		return nil, ErrInUse
	}
	return c, nil
}

func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if info.Mode()&fs.ModeSticky != 0 { // To make a folder such as /tmp private would lock everyone else out.
		return fmt.Errorf("%s is shared with other users", dir)
	}
	return os.Chmod(dir, info.Mode()&^0o077)
}

// Publish tells clients that the engine answers at url.
func (c *Claim) Publish(url string) error {
	data, err := json.Marshal(Endpoint{URL: url, PID: os.Getpid()})
	if err != nil {
		return err
	}
	// With the old file gone before the lock is taken, a client sees either no file or one that it can trust.
	if err = os.Remove(c.dir.File(endpointFile)); err == nil || errors.Is(err, fs.ErrNotExist) {
		err = c.endpoint.Lock()
	}
	// The file means nothing after a power cut, so the start does not wait for the disk.
	draft := c.dir.File(endpointFile + ".new")
	if err == nil {
		err = os.WriteFile(draft, append(data, '\n'), 0o600)
	}
	if err == nil {
		err = os.Rename(draft, c.dir.File(endpointFile))
	}
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w. Free some space, or make its folder writable", c.dir.File(endpointFile), err)
	}
	return nil
}

// Withdraw tells clients that the engine no longer answers. It must come before the port is given up.
func (c *Claim) Withdraw() {
	_ = os.Remove(c.dir.File(endpointFile)) // Without the lock, no client trusts the file.
	_ = c.endpoint.Unlock()
}

// Release lets another engine have the folder.
func (c *Claim) Release() {
	c.Withdraw()
	_ = c.engine.Unlock() // The system releases it at exit in any case.
}

// Endpoint returns where the engine answers, and ErrNotRunning unless the engine that said so is alive.
func (d Dir) Endpoint() (Endpoint, error) {
	probe := flock.New(d.File(endpointLock), flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	if free {
		_ = probe.Unlock()
		return Endpoint{}, ErrNotRunning
	}
	var data []byte
	if err == nil {
		data, err = os.ReadFile(d.File(endpointFile))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Endpoint{}, ErrNotRunning
	}
	var endpoint Endpoint
	if err == nil {
		err = json.Unmarshal(data, &endpoint)
	}
	if err != nil {
		return Endpoint{}, fmt.Errorf("%s cannot be read: %w. Start Deskhand again", d.File(endpointFile), err)
	}
	return endpoint, nil
}

// Package apps lists, opens, activates and closes the owner's apps, and reports only what it has seen happen.
// It is written once, above the adapters that speak to each kind of desktop.
package apps

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"deskhand/platform/apps/adapter"
)

// Desktop is the owner's desktop. It is safe for concurrent use.
type Desktop struct {
	env     func() []string
	windows adapter.Windows
	catalog adapter.Catalog
	waits   waits

	index   atomic.Pointer[index]
	claims  claims
	opening sync.Map // app ID to a channel that holds a token while that app is being opened
}

// waits says how long each outcome may take to show.
type waits struct {
	focus, closing, window time.Duration
	// crash is how long a program is watched where windows cannot be seen.
	crash time.Duration
}

// New returns this system's desktop, and does no I/O. env gives the owner's full environment, and may wait briefly.
func New(env func() []string) *Desktop {
	windows, catalog := system(env)
	return &Desktop{env: env, windows: windows, catalog: catalog, waits: waits{
		focus: 3 * time.Second, closing: 5 * time.Second, window: 10 * time.Second, crash: time.Second,
	}}
}

// Check names the adapter in use, and returns the reason if it cannot see windows.
func (d *Desktop) Check(ctx context.Context) (adapterName string, err error) {
	_, err = d.windows.List(ctx)
	return d.windows.Name(), err
}

// Close lets go of the desktop. Apps that were opened keep running.
func (d *Desktop) Close() error {
	if windows, ok := d.windows.(adapter.Connected); ok {
		windows.Disconnect()
	}
	if catalog, ok := d.catalog.(io.Closer); ok {
		return catalog.Close()
	}
	return nil
}

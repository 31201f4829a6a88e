// Package apps lists, opens, activates and closes the owner's apps, and reports only what it has seen happen.
// It is written once, above the adapters that speak to each kind of desktop.
package apps

import (
	"context"
	"errors"
	"io"

	"deskhand/platform/apps/adapter"
)

// Desktop is the owner's desktop. It is safe for concurrent use.
type Desktop struct {
	env     func() []string
	windows adapter.Windows
	catalog adapter.Catalog
}

// New returns this system's desktop, and does no I/O. env gives the owner's full environment, and may wait briefly.
func New(env func() []string) *Desktop {
	windows, catalog := system(env)
	return &Desktop{env: env, windows: windows, catalog: catalog}
}

// Check names the adapter in use, and returns the reason if it cannot see windows.
func (d *Desktop) Check(ctx context.Context) (adapterName string, err error) {
	_, err = d.windows.List(ctx)
	return d.windows.Name(), err
}

// Close lets go of the desktop. Apps that were opened keep running.
func (d *Desktop) Close() error {
	var err error
	for _, part := range []any{d.windows, d.catalog} {
		if closer, ok := part.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}

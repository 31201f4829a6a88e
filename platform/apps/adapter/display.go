package adapter

import "deskhand/platform"

// NoDisplayError is the UnavailableError of an adapter that finds no desktop at all. No app is opened there.
type NoDisplayError struct{ platform.UnavailableError }

func (e *NoDisplayError) Unwrap() error { return &e.UnavailableError }

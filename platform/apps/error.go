package apps

import (
	"fmt"

	"deskhand/platform/apps/adapter"
)

// Kind says why a request was refused or had no effect.
type Kind string

// The kinds of Error.
const (
	NotFound     Kind = "not found"
	Ambiguous    Kind = "ambiguous"
	Protected    Kind = "protected"
	NotStarted   Kind = "not started"
	NotActivated Kind = "not activated"
	StillOpen    Kind = "still open"
)

// Error is a request that was refused or had no effect. What the desktop cannot do at all is a *platform.UnavailableError.
type Error struct {
	Kind    Kind
	Message string
	// Apps holds the near names of NotFound, or the candidates of Ambiguous.
	Apps []App
	// Windows holds those that are StillOpen, and Closed counts the others.
	Windows []adapter.Window
	Closed  int
}

func (e *Error) Error() string { return e.Message }

func errorf(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

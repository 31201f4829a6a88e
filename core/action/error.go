package action

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"deskhand/core/policy"
	"deskhand/platform"
)

// Code tells a program why a call did not succeed.
type Code string

// The codes of the endpoint.
const (
	UnknownAction    Code = "UNKNOWN_ACTION"
	InvalidArguments Code = "INVALID_ARGUMENTS"
	PermissionDenied Code = "PERMISSION_DENIED"
	Paused           Code = "PAUSED"
	NotApproved      Code = "NOT_APPROVED"
	NotFound         Code = "NOT_FOUND"
	Ambiguous        Code = "AMBIGUOUS"
	Conflict         Code = "CONFLICT"
	Timeout          Code = "TIMEOUT"
	Cancelled        Code = "CANCELLED"
	StillOpen        Code = "STILL_OPEN"
	NotActivated     Code = "NOT_ACTIVATED"
	Unavailable      Code = "UNAVAILABLE"
	RateLimited      Code = "RATE_LIMITED"
	Failed           Code = "FAILED"
)

// Error is why a call did not succeed. Its message says what to do next.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Details marshals to a JSON object, with "untrusted": true if it holds outside text.
	Details any `json:"details,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// With returns a copy of the error that carries details.
func (e *Error) With(details any) *Error {
	return &Error{Code: e.Code, Message: e.Message, Details: details}
}

// TimeLimit is the error of work that had so long, and did not finish.
type TimeLimit time.Duration

func (t TimeLimit) Error() string {
	return fmt.Sprintf("it did not finish within %v, and was ended. Check what it did before you repeat it.", time.Duration(t))
}

// Is makes it a context.DeadlineExceeded.
func (TimeLimit) Is(target error) bool { return target == context.DeadlineExceeded }

// AsError gives any error its code, so that an action may return what the layers beneath it return.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	code := Failed
	switch {
	case errors.Is(err, context.Canceled):
		return Errorf(Cancelled, "the call was cancelled, because its client went away. Check what it did before you repeat it.")
	case errors.As(err, new(TimeLimit)):
		code = Timeout
	case errors.As(err, new(policy.DeniedError)):
		code = PermissionDenied
	case errors.As(err, new(policy.InvalidError)):
		code = InvalidArguments
	case errors.As(err, new(*platform.UnavailableError)):
		code = Unavailable
	case errors.Is(err, fs.ErrNotExist):
		code = NotFound
	}
	return &Error{Code: code, Message: err.Error()}
}

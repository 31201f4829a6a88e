// Package platform holds what its subpackages, one for each facility of the operating system, say alike.
package platform

// UnavailableError says that this desktop cannot do something, and what its owner can do about that.
type UnavailableError struct {
	// Reason is a full sentence.
	Reason string
	// Remedy is a full sentence.
	Remedy string
}

func (e *UnavailableError) Error() string { return e.Reason + " " + e.Remedy }

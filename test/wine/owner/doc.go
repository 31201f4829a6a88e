// Package owner does on Windows what a person or an installer would, by ways that do not go through Deskhand.
package owner

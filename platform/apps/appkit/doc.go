// Package appkit makes the calls into AppKit and the window server that package macos needs, without cgo.
// None of them asks the owner for a permission. All may be made from any thread, but what they tell
// about running apps changes only while the main run loop turns.
package appkit

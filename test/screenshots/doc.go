// Package screenshots takes the pictures in docs/images from the real app:
//
//	go test -tags screenshots -count 1 ./test/screenshots
//
// With `-args -all DIR` it writes every screen, in both themes and both languages, to that folder instead.
package screenshots

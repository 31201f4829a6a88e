//go:build !linux

package self

import "os"

func executable() string {
	path, _ := os.Executable() // An empty path fails at Start.
	return path
}

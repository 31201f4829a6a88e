package home

import (
	"os"
	"strings"
)

// ReadToken returns the token in the file at path.
func ReadToken(path string) (string, error) {
	data, err := os.ReadFile(path)
	return strings.Trim(string(data), "\ufeff \t\r\n"), err
}

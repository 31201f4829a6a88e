package settings

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"deskhand/core/home"
)

// NewToken returns a token of 130 random bits.
func NewToken() string { return "dh_" + rand.Text() }

// SaveToken writes a token file.
func SaveToken(path, token string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("tokens cannot be saved: %w. Free some space, or make the data folder writable", err)
	}
	return writePrivate(path, []byte(token+"\n"))
}

// LoadToken returns the token at path, and makes a new one if there is none.
func LoadToken(path string) (string, error) {
	token, err := home.ReadToken(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		token = NewToken()
		return token, SaveToken(path, token)
	case err != nil:
		return "", fmt.Errorf("a token cannot be read: %w. Make that file readable", err)
	case len(token) < 16:
		return "", fmt.Errorf("%s is damaged, and was left untouched. Delete it, and a new token will be made", path)
	}
	return token, nil
}

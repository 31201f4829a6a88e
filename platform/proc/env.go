package proc

import (
	"slices"
	"strings"
)

// SameName reports whether two names mean the same variable. On Windows letter case does not matter.
func SameName(a, b string) bool { return sameName(a, b) }

// PlainOutput returns the NAME=value entries that ask children to write UTF-8, where they would not anyway.
func PlainOutput() []string { return plainOutput() }

// Getenv returns the value of name in env, or "". Of several entries the last counts.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if defines(entry, name) {
			return entry[len(name)+1:]
		}
	}
	return ""
}

// Setenv returns env with one entry for name, which has the given value. It may change env in place.
func Setenv(env []string, name, value string) []string {
	env = slices.DeleteFunc(env, func(entry string) bool { return defines(entry, name) })
	return append(env, name+"="+value)
}

func defines(entry, name string) bool {
	return len(entry) > len(name) && entry[len(name)] == '=' && sameName(entry[:len(name)], name)
}

// only returns the entries of env that define one of the names.
func only(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return defines(entry, name) })
	})
}

func hasNUL(s string) bool { return strings.IndexByte(s, 0) >= 0 }

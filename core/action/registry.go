package action

import (
	"slices"
	"strings"
)

// Registry is every action, in the order that agents see them.
type Registry []*Action

// Find returns the action with that name, with or without the prefix.
func (r Registry) Find(name string) (*Action, error) {
	short := strings.TrimPrefix(name, Prefix)
	if i := slices.IndexFunc(r, func(a *Action) bool { return a.Name == short }); i >= 0 {
		return r[i], nil
	}
	return nil, Errorf(UnknownAction, "there is no action %.100q. Use one of these, after %q: %s", name, Prefix, strings.Join(r.Names(), ", "))
}

// Names lists the names without the prefix.
func (r Registry) Names() []string {
	names := make([]string, len(r))
	for i, a := range r {
		names[i] = a.Name
	}
	return names
}

// Package manual keeps the README and docs/ true: it runs their examples, follows their links, and writes the reference of actions.
package manual

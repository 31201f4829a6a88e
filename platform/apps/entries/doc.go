// Package entries is the catalog of a Linux desktop's installed apps, by the Desktop Entry Specification.
package entries

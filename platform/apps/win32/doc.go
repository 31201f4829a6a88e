// Package win32 is the apps adapter for Windows. It speaks to user32 and the shell directly.
package win32

// Package desktop starts real, headless Linux desktops for tests and benchmarks.
// Each has its own display, session bus and home folder, and ends with the test that started it.
package desktop

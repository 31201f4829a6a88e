// Package mainloop keeps the system's main event loop turning in a program that has no window or tray icon to turn it.
package mainloop

// Run calls work, and returns when it does. It must be called from the goroutine of main.
// On macOS, whose list of running apps is updated only by the main run loop, work runs on another goroutine meanwhile.
func Run(work func()) { run(work) }

package userenv

// Windows gives a program started from the desktop the same environment as a terminal.
func login() func() []string { return Own() }

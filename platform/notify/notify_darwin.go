package notify

func show(title, body string) error { return deliver(title, body) }

// macOS does not tell whether a program's notifications are allowed without asking its owner.
func check() (string, error) { return "Notification Center, as far as System Settings allows", nil }

package self

// The link still leads to the running build after an upgrade has replaced its file.
func executable() string { return "/proc/self/exe" }

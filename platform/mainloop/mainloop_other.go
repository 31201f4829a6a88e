//go:build !darwin

package mainloop

func run(work func()) { work() }

// Package userenv finds the environment that the owner's own terminal would have.
package userenv

import "os"

// Own returns a function that gives this process's environment, as the same slice every time.
func Own() func() []string {
	env := os.Environ()
	return func() []string { return env }
}

// Login starts asking the owner's login shell for its environment, since a program started from the desktop has a
// short PATH. The function that it returns waits for the answer only in the first seconds. Until there is one, it
// gives this process's environment. Callers must not change the slice.
//
// The shell runs under a keeper, so the program must dispatch proc.Mode. On Windows, Login is Own.
func Login() func() []string { return login() }

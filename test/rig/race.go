//go:build race

package rig

// raceDetector says that the tests have it, and so the programs are built with it too.
const raceDetector = true

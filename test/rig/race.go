//go:build race

package rig

// RaceDetector says that the tests have it, and so the programs are built with it too.
const RaceDetector = true

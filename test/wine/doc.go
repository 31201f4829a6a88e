// Package wine builds programs and tests for Windows, and runs them under Wine on a headless display.
// Each test gets a Windows of its own, which ends with it.
package wine

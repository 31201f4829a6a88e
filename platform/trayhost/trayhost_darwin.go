package trayhost

import "context"

func check(context.Context, []string) (string, error) { return "the menu bar", nil }

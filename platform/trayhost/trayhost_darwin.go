package trayhost

import "context"

func check(context.Context, []string) (string, error) { return "the menu bar", nil }

func wait(context.Context, []string) error { return nil }

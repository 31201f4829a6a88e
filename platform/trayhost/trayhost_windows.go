package trayhost

import "context"

func check(context.Context, []string) (string, error) {
	return "the notification area of the taskbar", nil
}

func wait(context.Context, []string) error { return nil }

package notify

import (
	"os"
	"testing"

	"golang.org/x/sys/windows/registry"

	"deskhand"
)

// Wine has no toasts, and its PowerShell reports success for anything.
func TestShowSucceedsOnlyWhereThereAreToasts(t *testing.T) {
	_, missing := Check(t.Context(), os.Environ())
	err := Show(t.Context(), os.Environ(), awkwardTitle, awkwardBody)
	if missing != nil {
		wantUnavailable(t, err, "Windows")
	} else if err != nil {
		t.Error(err)
	}
}

func TestToastsComeUnderOurNameAndIcon(t *testing.T) {
	if err := register(); err != nil {
		t.Fatal(err)
	}
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\`+deskhand.App().ID, registry.QUERY_VALUE)
	if err != nil {
		t.Fatal(err)
	}
	defer key.Close()
	name, _, _ := key.GetStringValue("DisplayName")
	icon, _, _ := key.GetStringValue("IconUri")
	if _, err := os.Stat(icon); err != nil || name != "Deskhand" {
		t.Errorf("the name is %q, and the icon gives %v", name, err)
	}
}

package browse

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows/registry"

	"deskhand/platform/self"
)

func TestMain(m *testing.M) {
	self.Dispatch(Mode(), self.Mode{Name: "browser", Main: func(args []string) int {
		if os.WriteFile(os.Getenv("SEEN"), fmt.Appendf(nil, "%q", args), 0o600) != nil {
			return 1
		}
		return 0
	}})
	m.Run()
}

func TestALinkArrivesWholeAsOneArgument(t *testing.T) {
	if os.Getenv("WINEPREFIX") == "" {
		t.Skip("a real Windows lets no program change the default browser")
	}
	program, _ := os.Executable()
	for _, scheme := range []string{"http", "https"} {
		key, _, err := registry.CreateKey(registry.CLASSES_ROOT, scheme+`\shell\open\command`, registry.SET_VALUE)
		if err != nil {
			t.Fatal(err)
		}
		defer key.Close()
		// With no quotes around the link, as a careless browser has it.
		if err := key.SetStringValue("", `"`+program+`" --child=browser %1`); err != nil {
			t.Fatal(err)
		}
	}
	for raw, link := range accepted {
		seen := filepath.Join(t.TempDir(), "seen")
		if err := Open(t.Context(), append(os.Environ(), "SEEN="+seen), raw); err != nil {
			t.Fatal(err)
		}
		var got []byte
		for deadline := time.Now().Add(time.Minute); len(got) == 0 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			got, _ = os.ReadFile(seen)
		}
		if want := fmt.Sprintf("%q", []string{link}); string(got) != want {
			t.Errorf("the browser got %s, want %s", got, want)
		}
	}
}

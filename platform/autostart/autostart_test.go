package autostart

import "testing"

func TestOnAndOff(t *testing.T) {
	isolate(t)
	wantEnabled(t, false)
	for _, on := range []bool{false, true, true, false, false} {
		must(t, Set(on, "deskhand-tray", "--background"))
		wantEnabled(t, on)
	}
}

func TestALineBreakIsRefused(t *testing.T) {
	isolate(t)
	if err := Set(true, "tray\nHidden=true"); err == nil {
		t.Error("it was accepted")
	}
	wantEnabled(t, false)
}

func wantEnabled(t *testing.T, want bool) {
	t.Helper()
	if got, err := Enabled(); got != want || err != nil {
		t.Fatalf("Enabled() = %t, %v; want %t", got, err, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

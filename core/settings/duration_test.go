package settings_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"deskhand/core/settings"
)

const day = 24 * time.Hour

func TestDurationsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"30s": 30 * time.Second, "250ms": 250 * time.Millisecond, " 10 M ": 10 * time.Minute, "1h 30m": 90 * time.Minute,
		"90d": 90 * day, "1.5d": 36 * time.Hour, "1d12h": 36 * time.Hour, ".5h": 30 * time.Minute, "36500d": 36500 * day,
	} {
		var got settings.Duration
		if err := got.UnmarshalText([]byte(text)); err != nil || time.Duration(got) != want {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "90", "0", "0s", "-1h", "d", "1 5m", "1,5h", "3 months", "1e3d", "NaNd", "0.1ms", "36501d", "36500d1s", "213504d", "9999999999999999999h"} {
		if err := new(settings.Duration).UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), "such as") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func survivesWriting(d settings.Duration) bool {
	var back settings.Duration
	return back.UnmarshalText([]byte(d.String())) == nil && back == d
}

func TestEveryDurationSurvivesWriting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]time.Duration{1, time.Millisecond, time.Second, time.Minute, time.Hour, day}).Draw(t, "unit")
		count := rapid.Int64Range(int64(max(time.Millisecond/unit, 1)), int64(36500*day/unit)).Draw(t, "count")
		if d := settings.Duration(time.Duration(count) * unit); !survivesWriting(d) {
			t.Fatalf("%v does not", d)
		}
	})
}

func FuzzDuration(f *testing.F) {
	f.Add("1.5d 30m10ms")
	f.Fuzz(func(t *testing.T, text string) {
		var d settings.Duration
		if d.UnmarshalText([]byte(text)) == nil && !survivesWriting(d) {
			t.Errorf("%q is %v, which does not survive writing", text, d)
		}
	})
}

package settings

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Duration is a length of time as people write it: 30s, 10m, 1h30m or 90d.
type Duration time.Duration

// UnmarshalText reads a duration of between a millisecond and a hundred years.
func (d *Duration) UnmarshalText(text []byte) error {
	typed := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	length, err := time.ParseDuration(typed)
	if count, ok := strings.CutSuffix(typed, "d"); ok {
		var days float64
		days, err = strconv.ParseFloat(count, 64)
		length = time.Duration(min(max(days, 0), 36501) * float64(day))
	}
	if err != nil || length < time.Millisecond || length > 36500*day {
		return fmt.Errorf("%.50q is not a length of time. Write a number above zero and a unit, such as 30s, 10m, 8h or 90d", text)
	}
	*d = Duration(length)
	return nil
}

// MarshalText writes the duration in the largest unit that divides it.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string {
	length := time.Duration(d)
	for i, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second} {
		if length%unit == 0 {
			return strconv.FormatInt(int64(length/unit), 10) + "dhms"[i:i+1]
		}
	}
	return length.String()
}

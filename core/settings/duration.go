package settings

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	day     = 24 * time.Hour
	longest = 36500 * day
)

var durationPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d*\.?\d+) *(ms|[dhms]) *`) })

// Duration is a length of time as people write it: 30s, 10m, 1h30m or 90d.
type Duration time.Duration

// UnmarshalText reads a duration of between a millisecond and a hundred years.
func (d *Duration) UnmarshalText(text []byte) error {
	length, err := parseDuration(string(text))
	if err != nil || length < time.Millisecond {
		return fmt.Errorf("%.50q is not a length of time. Write a number above zero and a unit, such as 30s, 10m, 8h or 90d", text)
	}
	*d = Duration(length)
	return nil
}

// parseDuration adds days, and spaces around the units, to what the time package reads.
func parseDuration(text string) (length time.Duration, err error) {
	for text = strings.ToLower(strings.TrimSpace(text)); text != ""; {
		match := durationPart().FindStringSubmatch(text)
		if match == nil {
			return 0, strconv.ErrSyntax
		}
		unit, times := match[2], 1
		if unit == "d" {
			unit, times = "h", 24
		}
		part, err := time.ParseDuration(match[1] + unit)
		if err != nil || part > (longest-length)/time.Duration(times) {
			return 0, strconv.ErrRange
		}
		length, text = length+part*time.Duration(times), text[len(match[0]):]
	}
	return length, nil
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

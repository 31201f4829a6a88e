package words

import (
	"strconv"
	"time"
)

// Moment tells when something happened, as briefly as now allows.
func (w Words) Moment(t, now time.Time) string {
	t, now = t.Local(), now.Local()
	switch day := t.Format(time.DateOnly); {
	case day == now.Format(time.DateOnly):
		return t.Format("15:04")
	case day == now.AddDate(0, 0, -1).Format(time.DateOnly):
		return w.T("Yesterday %s", t.Format("15:04"))
	case t.Year() == now.Year():
		return t.Format(w.T("Jan 2, 15:04"))
	}
	return t.Format(w.T("Jan 2, 2006"))
}

// Took tells how long something ran.
func (w Words) Took(ms int64) string {
	switch {
	case ms < 1000:
		return w.T("%d ms", ms)
	case ms < 60_000:
		return w.T("%.1f s", float64(ms)/1000)
	}
	return w.T("%d min %d s", ms/60_000, ms/1000%60)
}

// Period spells out a setting such as 10m or 90d. Any other form stays as it is.
func (w Words) Period(setting string) string {
	last := max(len(setting)-1, 0)
	count, err := strconv.Atoi(setting[:last])
	if err != nil {
		return setting
	}
	switch setting[last] {
	case 's':
		return w.N(count, "%d second", "%d seconds")
	case 'm':
		return w.N(count, "%d minute", "%d minutes")
	case 'h':
		return w.N(count, "%d hour", "%d hours")
	case 'd':
		return w.N(count, "%d day", "%d days")
	}
	return setting
}

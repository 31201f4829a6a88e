package host

import (
	"slices"
	"strings"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/events"
	"deskhand/platform/autostart"
	"deskhand/platform/self"
)

// Start at login is the one setting that the system holds and not the settings file, since the owner can change it there too.
func (h *Host) listSettings() []api.Setting {
	value := "off"
	if on, err := autostart.Enabled(); err != nil {
		h.log.Warn("start at login cannot be read", "error", err)
		value = "unknown"
	} else if on {
		value = "on"
	}
	return append(h.settings.Current().List(), api.Setting{ID: api.Autostart, Value: value})
}

func (h *Host) set(setting api.Setting) (api.Ack, error) {
	if setting.ID = strings.ToLower(setting.ID); setting.ID != api.Autostart {
		return h.engine.Set(setting)
	}
	value := strings.ToLower(strings.TrimSpace(setting.Value))
	on := slices.Contains([]string{"on", "true", "yes"}, value)
	if !on && !slices.Contains([]string{"off", "false", "no"}, value) {
		return api.Ack{}, action.Errorf(action.InvalidArguments, "autostart cannot be %.50q. Choose on or off.", setting.Value)
	}
	tray, err := self.Sibling("deskhand-tray")
	if on && err != nil {
		return api.Ack{}, err
	}
	if err := autostart.Set(on, tray, "--background"); err != nil {
		return api.Ack{}, err
	}
	h.feed.Changed(events.Settings)
	return h.engine.Note("settings.set", setting), nil
}

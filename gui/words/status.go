package words

import (
	"fmt"
	"strings"

	"deskhand/core/api"
	"deskhand/core/policy"
)

// Capability is the plain name of a capability.
func (w Words) Capability(c policy.Capability) string {
	switch c {
	case policy.Shell:
		return w.T("Run programs")
	case policy.App:
		return w.T("Use apps, links and notifications")
	case policy.Files:
		return w.T("Read and change files")
	}
	return string(c)
}

// State sums up the engine in a few words.
func (w Words) State(status api.Status, working bool) string {
	switch {
	case status.Approvals > 0:
		return w.T("Waiting for you")
	case status.Paused:
		return w.T("Paused")
	case working:
		return w.T("Working")
	case status.Agents == 0:
		return w.T("No agents yet")
	}
	return w.T("Ready")
}

// Notice is the headline of a notice.
func (w Words) Notice(notice api.Notice) string {
	switch notice.Kind {
	case api.PortTaken:
		return w.T("The usual port was taken, so another is in use")
	case api.Upgraded:
		return w.T("Restart Deskhand to use the new version")
	case api.Unsaved:
		return w.T("A change could not be saved")
	case api.HistoryFailing:
		return w.T("Calls are refused because they cannot be recorded")
	case api.NoWindow:
		return w.T("The window cannot open")
	}
	return w.T("Deskhand needs your attention")
}

// Advice is the details of a notice. One that quotes an error of the system's is the engine's own message.
func (w Words) Advice(notice api.Notice, status api.Status) string {
	switch notice.Kind {
	case api.PortTaken:
		return w.T("Agents that were given an address need this one, until Deskhand starts again: %s", status.URL)
	case api.Upgraded:
		return w.T("This version goes on working until then. When no job is running, quit Deskhand and start it again.")
	}
	return notice.Message
}

// Facility names what a finding of the doctor is about.
func (w Words) Facility(id string) string {
	switch id {
	case "commands":
		return w.T("Running programs")
	case "windows":
		return w.T("Seeing and switching windows")
	case "installed":
		return w.T("Finding installed apps")
	case "notifications":
		return w.T("Showing notifications")
	case "links":
		return w.T("Opening links")
	case "tray":
		return w.T("Tray icon")
	case "endpoint":
		return w.T("Connection for agents")
	}
	return id
}

// Setting is the plain name of a setting.
func (w Words) Setting(id string) string {
	switch id {
	case api.Autostart:
		return w.T("Start at login")
	case api.Language:
		return w.T("Language")
	case api.Port:
		return w.T("Port")
	case api.RunDeadline:
		return w.T("Longest command")
	case api.JobDeadline:
		return w.T("Longest job")
	case api.Retention:
		return w.T("Keep history for")
	}
	return id
}

// Processes names processes, each with its id.
func (w Words) Processes(processes []api.Process) string {
	names := make([]string, len(processes))
	for i, process := range processes {
		names[i] = fmt.Sprintf("%s (%d)", process.Name, process.PID)
	}
	return w.List(names)
}

// List joins the items of an enumeration.
func (w Words) List(items []string) string { return strings.Join(items, w.T(", ")) }

// Command writes a command as it would be typed, so that each argument can be told from the next.
func Command(program string, args []string) string {
	return policy.Entry{Command: program, Args: args}.String()
}

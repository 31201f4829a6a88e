package api

// Status is one snapshot of the engine. The event stream is a series of them.
type Status struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	URL      string `json:"url"`
	PID      int    `json:"pid"`
	Home     string `json:"home"`
	Language string `json:"language"`
	Paused   bool   `json:"paused"`
	Agents   int    `json:"agents"`
	// Calls counts the calls under way, Jobs the running jobs, and Leftovers the finished commands that left something running.
	Calls     int `json:"calls"`
	Jobs      int `json:"jobs"`
	Leftovers int `json:"leftovers"`
	Approvals int `json:"approvals"`
	// Unread counts notifications.
	Unread    int       `json:"unread"`
	Notices   []Notice  `json:"notices"`
	Revisions Revisions `json:"revisions"`
	Raise     Raise     `json:"raise,omitzero"`
}

// Revisions holds a number for each listing, which changes when that listing does.
type Revisions struct {
	// Settings covers the agents too.
	Settings uint64 `json:"settings"`
	Calls    uint64 `json:"calls"`
	// Jobs also changes with their output.
	Jobs          uint64 `json:"jobs"`
	Approvals     uint64 `json:"approvals"`
	Notifications uint64 `json:"notifications"`
}

// Raise is the latest request for the window to come forward.
type Raise struct {
	// Serial is set by the engine, and grows with each request.
	Serial uint64 `json:"serial"`
	Screen string `json:"screen,omitzero"`
}

// NoticeKind tells notices apart. There is at most one of each kind.
type NoticeKind string

// The kinds of notice.
const (
	// PortTaken says that the endpoint is on another port than the one set.
	PortTaken NoticeKind = "port-taken"
	// Upgraded says that a new version is installed, and needs a restart.
	Upgraded NoticeKind = "upgraded"
	// Unsaved says that a pause or a revocation holds only until the next start.
	Unsaved NoticeKind = "unsaved"
	// HistoryFailing says that calls are refused because they cannot be recorded.
	HistoryFailing NoticeKind = "history-failing"
	// NoWindow says that the window cannot open.
	NoWindow NoticeKind = "no-window"
)

// Notice is something that needs the owner's attention.
type Notice struct {
	Kind    NoticeKind `json:"kind"`
	Message string     `json:"message"`
}

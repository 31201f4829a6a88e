package wlroots

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"net"
	"slices"
)

// swayHeader starts each message of sway-ipc(7).
type swayHeader struct {
	Magic      [6]byte
	Size, Type uint32
}

const swayGetTree = 4

type swayNode struct {
	Name     string `json:"name"`
	AppID    string `json:"app_id"`
	PID      int    `json:"pid"`
	Focused  bool   `json:"focused"`
	XWayland struct {
		Class string `json:"class"`
	} `json:"window_properties"`
	Tiled    []swayNode `json:"nodes"`
	Floating []swayNode `json:"floating_nodes"`
}

// learnPIDs asks sway for the process ids that the protocol leaves out. The two share no window id, so they are
// matched by look, and a window that looks like one of another process stays without until they differ.
func (w *Windows) learnPIDs(ctx context.Context) {
	const tries = 3 // A title may never stop changing.
	for range tries {
		if w.swaySocket == "" || !w.matchPIDs(ctx) {
			return
		}
	}
}

// matchPIDs asks once, and tells whether a window was missed because it came or changed meanwhile.
func (w *Windows) matchPIDs(ctx context.Context) (missed bool) {
	unknown := map[*toplevel]look{}
	w.mu.Lock()
	for _, t := range w.toplevels {
		if t.pid == 0 {
			unknown[t] = t.look
		}
	}
	w.mu.Unlock()
	if len(unknown) == 0 {
		return false
	}
	tree, err := swayTree(ctx, w.swaySocket)
	if err != nil {
		return false
	}
	pids := map[look]int{}
	tree.collect(pids)
	// The second round trip shows which windows kept their look while sway answered.
	if w.roundTrip(ctx, func() {}) != nil {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range w.toplevels {
		if seen, asked := unknown[t]; t.pid == 0 && asked && t.look == seen {
			t.pid = pids[seen]
		} else if t.pid == 0 {
			missed = true
		}
	}
	return missed
}

// collect notes the pid of each look, or 0 where several processes share one.
func (n swayNode) collect(pids map[look]int) {
	if n.PID > 0 {
		key := look{appID: cmp.Or(n.AppID, n.XWayland.Class), title: n.Name, active: n.Focused}
		if pid, seen := pids[key]; seen && pid != n.PID {
			n.PID = 0
		}
		pids[key] = n.PID
	}
	for _, child := range slices.Concat(n.Tiled, n.Floating) {
		child.collect(pids)
	}
}

func swayTree(ctx context.Context, path string) (tree swayNode, err error) {
	socket, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return tree, err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	header := swayHeader{Magic: [6]byte([]byte("i3-ipc")), Type: swayGetTree}
	if err := binary.Write(socket, binary.NativeEndian, header); err != nil {
		return tree, err
	}
	if err := binary.Read(socket, binary.NativeEndian, &header); err != nil {
		return tree, err
	}
	err = json.NewDecoder(socket).Decode(&tree)
	return tree, err
}

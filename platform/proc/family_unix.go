//go:build unix

package proc

import (
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// An identity tells a process from a later one with the same id.
type identity struct {
	pid   int
	birth uint64
}

// An entry is a live process in the system's table.
type entry struct {
	identity
	parent, group, session int
	name                   string
}

// A family finds the descendants of a keeper. The keeper leads a session, and nothing can join a session from
// outside. So whatever is in that session is of the family, as is whatever descends from a member.
type family struct {
	keeper int
	// orphaned says that the keeper has been reaped.
	orphaned bool

	mu sync.Mutex
	// known keeps a member that has left the session in the family after its parent has ended.
	known map[identity]bool
}

func newFamily(keeper int) *family { return &family{keeper: keeper} }

// alive returns the members, without the keeper.
func (f *family) alive() []entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	table := processTable()
	// The keeper's id is not given out again until its session is empty.
	idReused := f.orphaned && slices.ContainsFunc(table, func(e entry) bool { return e.pid == f.keeper })

	var members []entry
	others := map[int][]entry{}
	for _, e := range table {
		switch {
		case f.known[e.identity], !idReused && e.pid != f.keeper && (e.session == f.keeper || e.parent == f.keeper):
			members = append(members, e)
		default:
			others[e.parent] = append(others[e.parent], e)
		}
	}
	f.known = map[identity]bool{}
	for i := 0; i < len(members); i++ {
		f.known[members[i].identity] = true
		members = append(members, others[members[i].pid]...)
	}
	return members
}

// signal sends the signals, once each, to every member.
func (f *family) signal(signals ...unix.Signal) {
	reached := map[int]bool{}
	for _, member := range f.alive() {
		// Reading the table takes long enough for an id to pass to a stranger, so look again just before.
		now, ok := lookUp(member.pid)
		target := f.target(now.pid, now.group)
		if !ok || now.identity != member.identity || reached[target] {
			continue
		}
		reached[target] = true
		for _, signal := range signals {
			_ = unix.Kill(target, signal)
		}
	}
}

// target names a member to kill(2), by its group where it can: that also reaches a child which is being forked.
// A group lies within one session, so it holds only members, unless it is the keeper's own.
func (f *family) target(pid, group int) int {
	if group == f.keeper || group <= 1 {
		return pid
	}
	return -group
}

// end asks the members to end, then calls force until they are gone or time is up.
func (f *family) end(gone func() bool, force func()) {
	f.signal(unix.SIGTERM, unix.SIGCONT) // A stopped process acts on no signal until it continues.
	repeat(politeTime, gone)
	repeat(forceTime, func() bool {
		force()
		return gone()
	})
}

// endOrphans ends what can still be found of the tree of a keeper that died, and returns the survivors.
func endOrphans(keeper int) []Member {
	f := &family{keeper: keeper, orphaned: true}
	f.end(func() bool { return len(f.alive()) == 0 }, func() { f.signal(unix.SIGKILL) })
	return asMembers(f.alive())
}

func asMembers(entries []entry) []Member {
	var members []Member
	for _, e := range entries {
		members = append(members, Member{PID: e.pid, Name: e.name})
	}
	return members
}

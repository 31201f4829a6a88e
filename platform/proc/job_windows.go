package proc

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A job is a Job object. Whatever one of its processes starts is in it too, and may not break away.
type job windows.Handle

func newJob() (job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	return job(handle), err
}

// killOnClose says whether the system ends the job's processes when both engine and keeper are gone.
func (j job) killOnClose(kill bool) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// Without this a crash would wait on a dialog.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	if kill {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	}
	return setLimits(j, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
}

// setLimits exists for its directive, which keeps the limits in place while only a number points to them.
//
//go:uintptrescapes
func setLimits(j job, limits uintptr, size uint32) error {
	_, err := windows.SetInformationJobObject(windows.Handle(j), windows.JobObjectExtendedLimitInformation, limits, size)
	return err
}

// kill gives the processes a code that cannot be taken for success.
func (j job) kill() { _ = windows.TerminateJobObject(windows.Handle(j), 1) }

// members returns the live processes, without the hosts of their consoles.
func (j job) members() []Member {
	var members []Member
	seen := map[uint32]bool{}
	// A listed process may start another and end before it is looked at, so nothing is concluded from an old list.
	for fresh := true; fresh && len(members) == 0; {
		fresh = false
		for _, pid := range j.processIDs() {
			if seen[pid] {
				continue
			}
			seen[pid], fresh = true, true
			if name, alive := nameOf(pid); alive && !strings.EqualFold(name, "conhost.exe") {
				members = append(members, Member{PID: int(pid), Name: name})
			}
		}
	}
	return members
}

func (j job) awaitEmpty() {
	for members := j.members(); len(members) > 0; members = j.members() {
		process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(members[0].PID))
		if err != nil {
			windows.SleepEx(100, false) // It has just ended, or may not be waited for.
			continue
		}
		// With the process held, its id is no longer free to pass to a stranger.
		if j.holds(uint32(members[0].PID)) {
			_, _ = windows.WaitForSingleObject(process, windows.INFINITE)
		}
		_ = windows.CloseHandle(process)
	}
}

func (j job) holds(pid uint32) bool { return slices.Contains(j.processIDs(), pid) }

func (j job) processIDs() []uint32 {
	type idList struct {
		assigned, listed uint32
		first            uintptr
	}
	for room := 64; ; room *= 4 {
		lists := make([]idList, room) // One header, and room behind it.
		err := queryIDs(j, uintptr(unsafe.Pointer(&lists[0])), uint32(room)*uint32(unsafe.Sizeof(lists[0])))
		if errors.Is(err, windows.ERROR_MORE_DATA) {
			continue
		}
		var pids []uint32
		for _, pid := range unsafe.Slice(&lists[0].first, lists[0].listed) {
			pids = append(pids, uint32(pid))
		}
		return pids
	}
}

//go:uintptrescapes
func queryIDs(j job, list uintptr, size uint32) error {
	return windows.QueryInformationJobObject(windows.Handle(j), windows.JobObjectBasicProcessIdList, list, size, nil)
}

func nameOf(pid uint32) (name string, alive bool) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, pid)
	if err != nil {
		return "unknown", errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	defer closeHandles(process)
	if state, _ := windows.WaitForSingleObject(process, 0); state == windows.WAIT_OBJECT_0 {
		return "", false
	}
	path := make([]uint16, windows.MAX_LONG_PATH)
	size := uint32(len(path))
	if err := windows.QueryFullProcessImageName(process, 0, &path[0], &size); err != nil {
		return "unknown", true
	}
	return filepath.Base(windows.UTF16ToString(path[:size])), true
}

func closeHandles(handles ...windows.Handle) {
	for _, handle := range handles {
		if handle != 0 {
			_ = windows.CloseHandle(handle)
		}
	}
}

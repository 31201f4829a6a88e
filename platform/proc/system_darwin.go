package proc

import (
	"golang.org/x/sys/unix"
)

const (
	descriptorFolder = "/dev/fd"
	ioctlBytesHeld   = 0x4004667f // FIONREAD
	stateZombie      = 5          // SZOMB
)

// longestArg is ARG_MAX: one argument has no limit of its own.
func longestArg() int { return 1 << 20 }

// newPipe is for the keeper, where the same thread makes the pipes and forks.
func newPipe() (ends [2]int, err error) {
	if err = unix.Pipe(ends[:]); err == nil {
		unix.CloseOnExec(ends[0])
		unix.CloseOnExec(ends[1])
	}
	return ends, err
}

// enlarge has nothing to do, since the kernel grows a busy pipe by itself.
func enlarge(descriptor) {}

func receiveMessage(socket int, data, rights []byte) (n, rightsSize int, err error) {
	if n, rightsSize, _, _, err = unix.Recvmsg(socket, data, rights, 0); err == nil {
		for _, fd := range parseRights(rights[:rightsSize]) {
			unix.CloseOnExec(fd)
		}
	}
	return n, rightsSize, err
}

func processTable() []entry {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []entry
	for i := range infos {
		if e, ok := entryOf(&infos[i]); ok {
			table = append(table, e)
		}
	}
	return table
}

// lookUp returns the process with that id, if it is alive.
func lookUp(pid int) (entry, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}, false
	}
	return entryOf(info)
}

func entryOf(info *unix.KinfoProc) (entry, bool) {
	pid := int(info.Proc.P_pid)
	session, err := unix.Getsid(pid)
	return entry{
		identity: identity{pid: pid, birth: uint64(info.Proc.P_starttime.Nano())},
		parent:   int(info.Eproc.Ppid),
		group:    int(info.Eproc.Pgid),
		session:  session,
		name:     unix.ByteSliceToString(info.Proc.P_comm[:]),
	}, err == nil && pid > 0 && info.Proc.P_stat != stateZombie // To getsid, the kernel's id 0 means the caller.
}

package proc

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	descriptorFolder = "/proc/self/fd"
	ioctlBytesHeld   = unix.TIOCINQ
)

// longestArg is the kernel's MAX_ARG_STRLEN, less the closing NUL.
func longestArg() int { return 32*os.Getpagesize() - 1 }

func newPipe() (ends [2]int, err error) {
	err = unix.Pipe2(ends[:], unix.O_CLOEXEC)
	return ends, err
}

func enlarge(pipe descriptor) { _, _ = unix.FcntlInt(uintptr(pipe), unix.F_SETPIPE_SZ, 4*readSize) }

func receiveMessage(socket int, data, rights []byte) (n, rightsSize int, err error) {
	n, rightsSize, _, _, err = unix.Recvmsg(socket, data, rights, unix.MSG_CMSG_CLOEXEC)
	return n, rightsSize, err
}

func processTable() []entry {
	var table []entry
	for _, pid := range numbersIn("/proc") {
		if e, ok := lookUp(pid); ok {
			table = append(table, e)
		}
	}
	return table
}

// lookUp returns the process with that id, if it is alive.
func lookUp(pid int) (entry, bool) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return entry{}, false
	}
	defer descriptor(fd).close()
	var line [1024]byte
	n, _ := descriptor(fd).Read(line[:])
	return parseStat(pid, string(line[:n]))
}

// parseStat reads a line in the format of proc_pid_stat(5). A process chooses its name, brackets and all.
func parseStat(pid int, line string) (entry, bool) {
	const state, parent, group, session, threads, birth = 0, 1, 2, 3, 17, 19
	from, to := strings.IndexByte(line, '('), strings.LastIndexByte(line, ')')
	fields := strings.Fields(line[to+1:])
	if from < 0 || to < from || len(fields) <= birth {
		return entry{}, false
	}
	e := entry{identity: identity{pid: pid}, name: line[from+1 : to]}
	e.parent, _ = strconv.Atoi(fields[parent])
	e.group, _ = strconv.Atoi(fields[group])
	e.session, _ = strconv.Atoi(fields[session])
	e.birth, _ = strconv.ParseUint(fields[birth], 10, 64)
	// A process whose first thread has exited looks like a zombie while its other threads run on.
	dead := fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1"
	return e, !dead
}

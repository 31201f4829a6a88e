package win32

import "golang.org/x/sys/windows"

// alarms go off at the first change anywhere below some folders. Nothing waits on them, so they cause no wake-up.
type alarms []windows.Handle

// set must come before the folder is read. An alarm that cannot be set, as on a missing folder, counts as gone off.
func (a *alarms) set(folder string) {
	const changes = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_ATTRIBUTES | windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	alarm, err := windows.FindFirstChangeNotification(folder, true, changes)
	if err != nil {
		alarm = 0
	}
	*a = append(*a, alarm)
}

func (a *alarms) quiet() bool {
	for _, alarm := range *a {
		if state, _ := windows.WaitForSingleObject(alarm, 0); state != uint32(windows.WAIT_TIMEOUT) {
			return false
		}
	}
	return len(*a) > 0
}

func (a *alarms) close() {
	for _, alarm := range *a {
		_ = windows.FindCloseChangeNotification(alarm) // It fails only for one that was never set.
	}
	*a = nil
}

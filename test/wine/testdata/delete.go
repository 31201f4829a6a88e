package wine

import _ "unsafe"

// Wine 8 answers the newer way to delete a file with an error on which Go does not try the older one,
// so that os.RemoveAll, and with it every t.TempDir, would fail.
//
//go:linkname deleteTheOlderWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOlderWay bool

func init() { deleteTheOlderWay = true }

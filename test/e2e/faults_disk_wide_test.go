//go:build linux && wide

package e2e_test

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"deskhand/test/rig"
)

// The test starts itself again in namespaces of its own, where it may mount a small disk that nothing else sees.
func TestWideFaultsDiskIsReallyFull(t *testing.T) {
	const inside = "DESKHAND_TEST_OWN_MOUNTS"
	if os.Getenv(inside) == "" {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), inside+"=1")
		// The user stays the same, and so finds the programs that are already built.
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS, AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN},
			UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}},
		}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v (this test needs user namespaces)\n%s", err, output)
		}
		return
	}
	r := rig.New(t)
	faultFree(t, os.Mkdir(string(r.Data), 0o700))
	faultFree(t, unix.Mount("tmpfs", string(r.Data), "tmpfs", 0, "size=2m,mode=700"))
	t.Cleanup(func() { faultFree(t, unix.Unmount(string(r.Data), unix.MNT_DETACH)) })
	faultsFullDisk(t, r, func(*rig.Engine) (free func()) {
		if err := os.WriteFile(r.Data.File("ballast"), make([]byte, 2<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
			t.Fatalf("the disk is not full: %v", err)
		}
		return func() { faultFree(t, os.Remove(r.Data.File("ballast"))) }
	})
}

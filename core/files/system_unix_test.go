//go:build unix

package files_test

import (
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"deskhand/core/action"
	"deskhand/core/files"
)

func TestReplacedFileKeepsItsModeOwnerAndAttributes(t *testing.T) {
	p := newProject(t)
	p.put("run", "a")
	owner := os.Getuid()
	if owner == 0 {
		owner = 1234
	}
	must(t, os.Chown(p.path("run"), owner, -1))
	must(t, os.Chmod(p.path("run"), 0o772))
	hasAttributes := unix.Setxattr(p.path("run"), "user.tag", []byte("red"), 0) == nil
	must(t, os.Symlink("run", p.path("link")))
	reader, err := os.Open(p.path("run"))
	must(t, err)
	defer reader.Close()

	_, err = p.edit(files.Edit{Path: "link", Old: "a", New: "b"})
	must(t, err)
	_, err = p.write(files.Write{Path: "link", Mode: files.Overwrite, Text: new("c")})
	must(t, err)

	p.holds("run", "c")
	p.holdsOnly("run", "link")
	var stat unix.Stat_t
	must(t, unix.Stat(p.path("run"), &stat))
	if stat.Mode&0o7777 != 0o772 || int(stat.Uid) != owner {
		t.Errorf("mode %o, owner %d", stat.Mode, stat.Uid)
	}
	buffer := make([]byte, 8)
	if n, err := unix.Getxattr(p.path("run"), "user.tag", buffer); hasAttributes && (err != nil || string(buffer[:n]) != "red") {
		t.Errorf("the attribute is lost: %v", err)
	}
	if n, _ := reader.Read(buffer); string(buffer[:n]) != "a" {
		t.Errorf("a reader of the old file sees %q", buffer[:n])
	}
}

func TestPermissionsOfTheSystemHold(t *testing.T) {
	p := newProject(t)
	p.put("locked", "a")
	p.put("closed/f", "")
	must(t, os.Chmod(p.path("locked"), 0o444))
	must(t, os.Chmod(p.path("closed"), 0))
	t.Cleanup(func() { must(t, os.Chmod(p.path("closed"), 0o755)) })
	if os.Getuid() == 0 { // Root may do anything, so the test goes on as someone else.
		must(t, os.Chmod(p.path(".."), 0o755))
		must(t, os.Chmod(p.path("../.."), 0o755))
		must(t, os.Chmod(p.dir, 0o777))
		must(t, syscall.Seteuid(65534))
		defer func() { must(t, syscall.Seteuid(0)) }()
	}
	_, err := p.write(files.Write{Path: "locked", Mode: files.Overwrite, Text: new("b")})
	refused(t, err, action.PermissionDenied, "permissions")
	_, err = p.edit(files.Edit{Path: "locked", Old: "a"})
	refused(t, err, action.PermissionDenied, "permissions")
	if got, err := p.list(files.List{Path: ".", Glob: "**"}); paths(got) != "closed locked" || got.Unreadable != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

// A limit on the size of files fails a write part of the way through, as a full disk does.
func TestFullDiskLeavesTheOldContentWhole(t *testing.T) {
	p := newProject(t)
	p.put("f", "old")
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	signal.Ignore(syscall.SIGXFSZ)
	defer signal.Reset(syscall.SIGXFSZ)
	const room = 4 << 20 // The limit binds the test's own logs too.
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: limit.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()

	large := strings.Repeat("x", room+1)
	for _, w := range []files.Write{{Path: "new"}, {Path: "f", Mode: files.Overwrite}, {Path: "f", Mode: files.Append}} {
		w.Text = &large
		_, err := p.write(w)
		refused(t, err, action.Failed, "Nothing was changed")
	}
	_, err := p.edit(files.Edit{Path: "f", Old: "old", New: large})
	refused(t, err, action.Failed, "Nothing was changed")
	p.holds("f", "old")
	p.holdsOnly("f")
}

func TestFIFOIsRefusedAtOnce(t *testing.T) {
	p := newProject(t)
	must(t, unix.Mkfifo(p.path("pipe"), 0o644))
	for _, path := range []string{"pipe", "pipe/x"} {
		_, err := p.read(files.Read{Path: path})
		refused(t, err, action.InvalidArguments, "Name another")
		_, err = p.write(files.Write{Path: path, Mode: files.Append, Text: new("a")})
		refused(t, err, action.InvalidArguments, "Name another")
		_, err = p.edit(files.Edit{Path: path, Old: "a"})
		refused(t, err, action.InvalidArguments, "Name another")
	}
}

func TestHugeFileIsReadInFlatMemory(t *testing.T) {
	p := newProject(t)
	p.put("huge", strings.Repeat("0123456\n", 2<<20))
	must(t, os.Truncate(p.path("huge"), 10<<30))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, ask := range []files.Read{{}, {Line: 2_000_000}, {Offset: 9 << 30}} {
		ask.Path = "huge"
		if page, err := p.read(ask); len(page.Content) != files.PageBytes || page.Size != 10<<30 || !page.Truncated {
			t.Errorf("%+v: got %d bytes of %d, %v", ask, len(page.Content), page.Size, err)
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("three pages took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestListShowsLinksAndDoesNotFollowThem(t *testing.T) {
	p := newProject(t)
	p.put("../outside/secret", "")
	must(t, os.Symlink("../outside", p.path("out")))
	must(t, os.Symlink(".", p.path("round")))
	got, err := p.list(files.List{Path: ".", Glob: "**"})
	if paths(got) != "out round" || got.Entries[0].Type != "link" {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err = p.list(files.List{Path: ".", Glob: "out/*"})
	refused(t, err, action.PermissionDenied, "outside")
}

func TestLinkSwappedInMidCallLeadsNowhere(t *testing.T) {
	for _, target := range []string{"../outside", ".git", "vendor"} {
		for swapped, link := range map[string]string{"sub": target, "sub/f": "../" + target + "/f"} {
			p := newProject(t)
			p.put("sub/f", "a")
			p.put(target+"/f", "a")
			read, err := files.PrepareRead(p.folders, files.Read{Path: "sub/f"})
			must(t, err)
			edit, err := files.PrepareEdit(p.folders, files.Edit{Path: "sub/f", Old: "a"})
			must(t, err)
			write, err := files.PrepareWrite(p.folders, files.Write{Path: "sub/f", Mode: files.Append, Text: new("b")})
			must(t, err)
			must(t, os.RemoveAll(p.path(swapped)))
			must(t, os.Symlink(link, p.path(swapped)))

			_, err = read(t.Context())
			refused(t, err, action.PermissionDenied, "replaced")
			_, err = edit(t.Context())
			refused(t, err, action.PermissionDenied, "replaced")
			_, err = write(t.Context())
			refused(t, err, action.PermissionDenied, "replaced")
			p.holds(target+"/f", "a")
		}
	}
}

func TestLinkSwappedToAndFroLeadsNowhere(t *testing.T) {
	p := newProject(t)
	p.put(".git/f", "kept")
	p.put("folder/f", "")
	must(t, os.Symlink(".git", p.path("link")))
	done := make(chan struct{})
	go func() {
		defer close(done)
		for range 500 {
			_, _ = p.write(files.Write{Path: "sub/f", Mode: files.Append, Text: new("x")})
		}
	}()
	for {
		for _, name := range []string{"folder", "link"} {
			if err := os.Rename(p.path(name), p.path("sub")); err == nil {
				must(t, os.Rename(p.path("sub"), p.path(name)))
			} else if info, err := os.Lstat(p.path("sub")); err == nil && info.Mode().Type() == fs.ModeDir {
				_ = os.RemoveAll(p.path("sub")) // A write made it.
			}
		}
		select {
		case <-done:
			p.holds(".git/f", "kept")
			return
		default:
		}
	}
}

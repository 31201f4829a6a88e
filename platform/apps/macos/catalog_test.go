//go:build unix

package macos

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"howett.net/plist"
	"pgregory.net/rapid"

	"deskhand/platform/apps/adapter"
)

type applications struct {
	*catalog
	t      testing.TB
	mac    *mac
	folder string
}

func newApplications(t testing.TB, languages ...string) applications {
	a := applications{t: t, mac: &mac{languages: languages}, folder: t.TempDir()}
	a.catalog = &catalog{workspace: a.mac, folders: []string{a.folder, "/no/such/folder"}}
	return a
}

func (a applications) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a applications) write(path, content string) {
	path = filepath.Join(a.folder, path)
	a.must(os.MkdirAll(filepath.Dir(path), 0o755))
	a.must(os.WriteFile(path, []byte(content), 0o600))
}

func (a applications) writeList(path string, format int, p properties) {
	data, err := plist.Marshal(p, format)
	a.must(err)
	a.write(path, string(data))
}

func (a applications) install(path, id string) {
	a.writeList(path+"/Contents/Info.plist", plist.XMLFormat, properties{"CFBundleIdentifier": id})
}

func (a applications) list() []adapter.Entry {
	entries, err := a.Entries(a.t.Context())
	a.must(err)
	return entries
}

func TestNamesFollowTheOwnersLanguage(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("/* note */\r\n\"CFBundleDisplayName\" = \"記事本\";\r\n")
	for want, languages := range map[string][]string{
		"記事本": {"zh-Hant-TW", "en"}, "记事本": {"zh-Hans-CN"}, "Notizen": {"fi", "de-AT"}, "メモ": {"ja-JP"},
		"Notes": {"en-GB", "de"}, "Notas": {"es-MX"},
	} {
		a := newApplications(t, languages...)
		const resources = "Notes.app/Contents/Resources/"
		a.writeList("Notes.app/Contents/Info.plist", plist.BinaryFormat, properties{"CFBundleIdentifier": "example.notes", "CFBundleName": "Notes"})
		a.write(resources+"zh_TW.lproj/InfoPlist.strings", utf16)
		a.write(resources+"German.lproj/InfoPlist.strings", "\ufeffCFBundleName = \"Notizen\";")
		a.write(resources+"Base.lproj/Main.nib", "")
		a.writeList(resources+"ja.lproj/InfoPlist.strings", plist.BinaryFormat, properties{"CFBundleDisplayName": "メモ"})
		a.writeList(resources+"InfoPlist.loctable", plist.BinaryFormat, properties{
			"zh_CN": properties{"CFBundleDisplayName": "记事本"}, "es_419": properties{"CFBundleName": "Notas"}, "LocProvenance": properties{"x": 1},
		})
		if e := a.list()[0]; e.Name != want || e.ID != "example.notes" || !slices.Contains(append(e.OtherNames, e.Name), "Notes") {
			t.Errorf("with %q: %+v, want the name %q", languages, e, want)
		}
	}
}

func TestARenamedAppGoesByItsFileAndKeepsItsNames(t *testing.T) {
	a := newApplications(t, "de")
	a.writeList("My Editor.app/Contents/Info.plist", plist.XMLFormat, properties{"CFBundleName": "Code"})
	a.write("My Editor.app/Contents/Resources/de.lproj/InfoPlist.strings", `CFBundleName = "Kode";`)
	if diff := cmp.Diff([]adapter.Entry{{
		ID: "My Editor.app", Name: "My Editor", OtherNames: []string{"Kode", "Code"},
		Keys: []string{filepath.Join(a.folder, "My Editor.app"), "My Editor.app"},
	}}, a.list()); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyWhatTheLauncherShowsIsOffered(t *testing.T) {
	a := newApplications(t)
	a.install("A.app", "a")
	a.install("A beta.app", "a")
	a.install("A.app/Contents/Helpers/Helper.app", "helper")
	a.install("Maker/Suite/B.APP", "b")
	a.install("Maker/Uninstall B.app", "c")
	a.install(".Trash/D.app", "d")
	a.install(".store/Linked.app", "linked")
	a.must(os.Symlink(".store/Linked.app", filepath.Join(a.folder, "Linked.app")))
	a.must(os.Symlink(".", filepath.Join(a.folder, ".store/loop")))
	a.writeList("Phone.app/WrappedBundle/Info.plist", plist.BinaryFormat, properties{"CFBundleIdentifier": "phone"})
	for i, yes := range []any{true, 1, "1", "YES"} {
		a.writeList(fmt.Sprintf("Daemon%d.app/Contents/Info.plist", i), plist.XMLFormat, properties{"LSBackgroundOnly": yes})
	}
	a.write("Damaged.app/Contents/Info.plist", "bplist00 and nothing more")
	a.write("Empty.app/README", "")
	var got []string
	for _, e := range a.list() {
		if !e.Hidden {
			got = append(got, e.ID+": "+e.Name)
		}
	}
	if diff := cmp.Diff([]string{"a: A beta", "a-2: A", "linked: Linked", "b: B", "phone: Phone"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestEntriesFollowTheFolder(t *testing.T) {
	a := newApplications(t)
	a.install("A.app", "a")
	if first := a.list(); &first[0] != &a.list()[0] {
		t.Error("nothing changed, and the slice did")
	}
	a.install("A.app", "updated")
	a.install("B.app", "b")
	if got := a.list(); len(got) != 2 || got[0].ID != "updated" {
		t.Errorf("after an update and an install: %+v", got)
	}
	a.must(os.RemoveAll(filepath.Join(a.folder, "A.app")))
	launch, err := a.Launch(t.Context(), a.list()[0], []string{"A=1"})
	if want := []string{"[open " + a.folder + "/B.app [A=1]]"}; err != nil || launch.PID != 77 || !slices.Equal(a.mac.asked, want) {
		t.Errorf("got %+v and %v, after %q", launch, err, a.mac.asked)
	}
}

func TestADamagedListNeverHidesAnotherApp(t *testing.T) {
	a := newApplications(t, "en")
	a.install("Good.app", "good")
	whole, err := plist.Marshal(properties{"CFBundleIdentifier": "bad", "CFBundleName": "Bad", "X": []any{1, 2.5}}, plist.BinaryFormat)
	a.must(err)
	rapid.Check(t, func(t *rapid.T) {
		damaged := slices.Clone(whole)
		damaged[rapid.IntRange(0, len(whole)-1).Draw(t, "place")] = rapid.Byte().Draw(t, "byte")
		a.write("Bad.app/Contents/Info.plist", string(damaged))
		a.bundles, a.read = nil, nil
		if entries := a.list(); entries[len(entries)-1].ID != "good" {
			t.Fatalf("got %+v", entries)
		}
	})
}

func BenchmarkEntries2000Warm(b *testing.B) {
	a := newApplications(b, "en")
	for i := range 2000 {
		a.install(fmt.Sprintf("App %d.app", i), fmt.Sprint("example.", i))
	}
	a.list()
	for b.Loop() {
		a.list()
	}
}

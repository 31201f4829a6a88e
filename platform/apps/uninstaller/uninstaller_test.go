package uninstaller

import "testing"

func TestMentioned(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"Uninstall Foo", "Foo UNINSTALLER", "unins000", "uninst", "msiexec", "UNWISE32", "--uninstall", "/S /remove",
			"Remove Foo", "Foo deinstallieren", "Désinstaller Foo", "Desinstalar Foo", "解除安裝 Foo",
		},
		false: {"", "Notepad", "Visual Studio Installer", "Background Remover", "Remote Desktop", "--profile=photo-remove", "記事本"},
	} {
		for _, text := range texts {
			if Mentioned("Foo", text) != want {
				t.Errorf("Mentioned(%q) is not %t", text, want)
			}
		}
	}
}

package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"deskhand/test/rig"
)

func pages() []string {
	top, _ := fs.Glob(os.DirFS(rig.Root()), "*.md") // Only a bad pattern fails.
	docs, _ := fs.Glob(os.DirFS(rig.Root()), "docs/*.md")
	return append(top, docs...)
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.+)$`)
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, page := range pages() {
		for _, match := range link.FindAllStringSubmatch(read(t, page), -1) {
			target, anchor := path.Join(path.Dir(page), match[1]), match[2]
			if match[1] == "" {
				target = page
			}
			_, err := fs.Stat(os.DirFS(rig.Root()), target)
			found := err == nil && anchor == ""
			if err == nil && anchor != "" {
				for _, title := range heading.FindAllStringSubmatch(read(t, target), -1) {
					found = found || strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
				}
			}
			if !found {
				t.Errorf("%s has a broken link: %s", page, match[0])
			}
		}
	}
}

func TestTheReadmeLeadsToEveryPage(t *testing.T) {
	readme := read(t, "README.md")
	for _, page := range pages() {
		if page != "README.md" && !strings.Contains(readme, "("+page+")") {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

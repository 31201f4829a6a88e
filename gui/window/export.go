package window

import (
	"context"
	"path/filepath"
	"time"

	"deskhand/core/api"
	"deskhand/gui/look"
)

type exporter func(ctx context.Context, owner *api.Client, query api.Query, path string) (count int, err error)

// export writes what the filters show into a new file, in a folder that the owner picks.
func (w *window) export(title, fileName string, write exporter, query api.Query) {
	query.Limit = 0
	var sheet *look.Sheet
	as := func(extension string) func() {
		return func() {
			sheet.Close()
			w.pickFolder(w.T("Save here"), func(folder string) {
				path := filepath.Join(folder, "deskhand-"+fileName+time.Now().Format("-2006-01-02-150405")+extension)
				w.tell(w.T("Exporting…"))
				background(w, func(ctx context.Context) (int, error) { return write(ctx, w.client, query, path) }, func(count int) {
					w.alert(w.N(count, "%d line was exported", "%d lines were exported"), path)
				})
			})
		}
	}
	sheet = w.sheet(narrowSheet, title, look.Column(10,
		look.Paragraph(w.T("All that matches the present search and filters goes into a new file.")),
		look.Tile(look.Setting("CSV", w.T("For a spreadsheet")), as(".csv")),
		look.Tile(look.Setting("JSON Lines", w.T("For other programs")), as(".jsonl")),
	), w.T("Cancel"))
}

package history

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"deskhand/core/action"
	"deskhand/core/api"
	"deskhand/core/events"
	"deskhand/core/policy"
)

const (
	defaultPage = 50
	largestPage = 1000
	// pageSpan is how many lines one page looks through, so that a search with no match still answers soon.
	pageSpan = 100_000
	// maxSearchBytes keeps a query within what SQLite will compile.
	maxSearchBytes = 500
)

// table is calls or notifications. Both have an id, an agent and a started_at.
type table struct {
	name  string
	topic events.Topic
	// finished is the condition under which a line may be deleted.
	finished string
	searched []string
}

// filter returns the condition of a query. Each word of the search must stand somewhere in the line.
func (t table) filter(q api.Query) (where string, values []any, err error) {
	switch {
	case len(q.Search) > maxSearchBytes:
		return "", nil, action.Errorf(action.InvalidArguments, "a search takes at most %d bytes. Use fewer words.", maxSearchBytes)
	case !slices.Contains([]api.Outcome{"", api.Succeeded, api.WentWrong, api.Refused, api.Unfinished}, q.Outcome):
		return "", nil, action.Errorf(action.InvalidArguments, "there is no outcome %.50q. Choose succeeded, failed, refused or running.", q.Outcome)
	}
	conditions := []string{"1"}
	if q.Agent != "" {
		conditions, values = append(conditions, "agent = ?"), append(values, policy.Name(q.Agent))
	}
	if q.Outcome != "" {
		conditions, values = append(conditions, "outcome = ?"), append(values, string(q.Outcome))
	}
	literal := strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)
	for word := range strings.FieldsSeq(q.Search) {
		var places []string
		for _, spelling := range spellings(word) {
			for _, column := range t.searched {
				places, values = append(places, column+` LIKE ? ESCAPE '\'`), append(values, "%"+literal.Replace(spelling)+"%")
			}
		}
		conditions = append(conditions, "("+strings.Join(places, " OR ")+")")
	}
	return strings.Join(conditions, " AND "), values, nil
}

// spellings returns the ways that a word may be stored: escaped inside JSON, and in the letter cases that LIKE does not fold.
func spellings(word string) []string {
	all := []string{word, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word)}
	if strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		all = append(all, strings.ToLower(word), strings.ToUpper(word), cases.Title(language.Und).String(word))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func list[T any](ctx context.Context, s *Store, t table, columns string, q api.Query, scan func(*sql.Rows) (T, int64, error)) (api.Page[T], error) {
	var page api.Page[T]
	where, values, err := t.filter(q)
	if err != nil {
		return page, err
	}
	s.mu.Lock()
	s.tidyIfDue()
	s.mu.Unlock()

	oldest, newest, err := t.span(ctx, s.reader, cmp.Or(q.Before, math.MaxInt64))
	if err != nil {
		return page, s.explain(err)
	}
	limit, floor := min(cmp.Or(max(q.Limit, 0), defaultPage), largestPage), newest-pageSpan+1
	rows, err := s.reader.QueryContext(ctx, "SELECT "+columns+" FROM "+t.name+" WHERE "+where+" AND id BETWEEN ? AND ? ORDER BY id DESC LIMIT ?",
		append(values, floor, newest, limit)...)
	if err != nil {
		return page, s.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		item, id, err := scan(rows)
		if err != nil {
			return page, s.explain(err)
		}
		if page.Items = append(page.Items, item); len(page.Items) == limit {
			floor = id
		}
	}
	if err := rows.Err(); err != nil {
		return page, s.explain(err)
	}
	if floor > oldest {
		page.Next = floor
	}
	return page, nil
}

// span returns the oldest id, and the newest one below before. Both are 0 for an empty table.
func (t table) span(ctx context.Context, db *sql.DB, before int64) (oldest, newest int64, err error) {
	err = db.QueryRowContext(ctx, "SELECT coalesce((SELECT min(id) FROM "+t.name+"), 0), coalesce((SELECT max(id) FROM "+t.name+" WHERE id < ?), 0)", before).
		Scan(&oldest, &newest)
	return oldest, newest, err
}

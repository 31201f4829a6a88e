package history

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"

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
	// maxSearchBytes bounds the work that a search does on each line.
	maxSearchBytes = 500
)

// table is calls or notifications. Both have an id, an agent and a started_at.
type table struct {
	name  string
	topic events.Topic
	// finished is the condition under which a line may be deleted.
	finished string
	// searched lists the columns that a search looks in.
	searched string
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
	if words := pattern(q.Search); words != "" {
		conditions, values = append(conditions, "holds(concat_ws(' ', "+t.searched+"), ?)"), append(values, words)
	}
	return strings.Join(conditions, " AND "), values, nil
}

// querier is the readers, or a transaction of the writer.
type querier interface {
	QueryContext(ctx context.Context, query string, values ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, values ...any) *sql.Row
}

func list[T any](ctx context.Context, s *Store, t table, columns string, q api.Query, scan func(*sql.Rows) (T, int64, error)) (api.Page[T], error) {
	var page api.Page[T]
	where, values, err := t.filter(q)
	if err != nil {
		return page, err
	}
	// What has expired is not shown while it waits to be deleted.
	query := "SELECT " + columns + " FROM " + t.name + " WHERE " + where + " AND (started_at > ? OR NOT " + t.finished + ") AND id BETWEEN ? AND ? ORDER BY id DESC LIMIT ?"
	err = s.view(func(db querier, cutoff int64) error {
		oldest, newest, err := t.span(ctx, db, cmp.Or(q.Before, math.MaxInt64))
		if err != nil {
			return err
		}
		limit, floor := min(cmp.Or(max(q.Limit, 0), defaultPage), largestPage), newest-pageSpan+1
		rows, err := db.QueryContext(ctx, query, append(values, cutoff, floor, newest, limit)...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			item, id, err := scan(rows)
			if err != nil {
				return err
			}
			if page.Items = append(page.Items, item); len(page.Items) == limit {
				floor = id
			}
		}
		if floor > oldest {
			page.Next = floor
		}
		return rows.Err()
	})
	if err != nil {
		return page, s.explain(err)
	}
	return page, nil
}

// span returns the oldest id, and the newest one below before. Both are 0 for an empty table.
func (t table) span(ctx context.Context, db querier, before int64) (oldest, newest int64, err error) {
	err = db.QueryRowContext(ctx, "SELECT coalesce((SELECT min(id) FROM "+t.name+"), 0), coalesce((SELECT max(id) FROM "+t.name+" WHERE id < ?), 0)", before).
		Scan(&oldest, &newest)
	return oldest, newest, err
}
